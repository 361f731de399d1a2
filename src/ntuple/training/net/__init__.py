"""From stored games to the weights of a net. `model`, `trainer` and `learner` need torch."""
