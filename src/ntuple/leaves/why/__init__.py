"""Why a leaf prefers one way of ending a turn to another."""
