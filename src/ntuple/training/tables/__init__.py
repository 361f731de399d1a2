"""From stored games to the weights of n-tuple tables."""
