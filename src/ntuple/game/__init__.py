"""Internal: board, state, legal actions, rules, chance and game records."""
