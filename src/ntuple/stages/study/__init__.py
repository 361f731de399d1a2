"""Protocols that are fixed beforehand, and their verdicts."""
