"""N-tuple tables as a leaf: layouts, indexes and lookup."""
