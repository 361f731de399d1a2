"""Where an arm moved otherwise than its control, and what came of it."""
