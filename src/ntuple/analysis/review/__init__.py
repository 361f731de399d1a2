"""Reviews: the decisions of stored games, rolled out, and leaves graded on them."""
