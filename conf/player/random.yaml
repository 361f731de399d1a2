# Picks evenly among the legal actions.
kind: random
