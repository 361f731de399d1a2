"""Stages that make leaves, and the games that they learn from."""
