"""Train Catan leaf evaluators by self-play, and measure changes to a bot."""
