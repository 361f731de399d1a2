"""Internal: from a position to win chances."""
