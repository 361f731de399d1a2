"""Trades with other players, each judged by the turn that the mover can then play."""
