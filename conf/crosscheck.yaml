# Replay Catanatron's games in our engine, and compare the rules.
# @stage evaluation.crosscheck
defaults:
  - _command
  - _self_

bot: random    # in every seat: random, weighted, points, value or alphabeta
players: 4
seeds: 0-19    # Catanatron's own seeds, one game each; both ends included
workers: null  # processes; null is all cores
