"""Internal: the builders, the search, and its shortlists with their switches."""
