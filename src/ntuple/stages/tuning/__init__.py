"""Stages that choose settings by their results, and confirm the choice on fresh seeds."""
