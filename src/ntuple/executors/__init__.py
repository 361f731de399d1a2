"""Internal: where batches of games run, on threads or on Ray."""
