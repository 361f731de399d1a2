"""Rollouts: what a choice is worth, found by playing on from it many times."""
