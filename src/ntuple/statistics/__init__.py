"""Internal: intervals and estimates, as pure functions of numbers."""
