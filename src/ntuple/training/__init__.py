"""Internal: from stored games to weights."""
