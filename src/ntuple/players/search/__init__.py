"""Internal: the expectimax search. `decide.py` is the way in."""
