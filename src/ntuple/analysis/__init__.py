"""A game as an analysis board: positions, candidates, and why a leaf prefers one."""
