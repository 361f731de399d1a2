"""Internal: the loop that makes a leaf better."""
