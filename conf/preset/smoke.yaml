# @package _global_
# Every stage once, in seconds. Its figures mean nothing.
defaults:
  - override /layout: small

name: smoke
builders: {games: 400}
generations:
  - {games: 40, trading: false}
curve: {games: 16}
neural_window: 1

depth: 1
hand_seeds: 0-1  # the tables against the hand leaf; null skips this
seeds: 0-1       # each arm against the same tables without it
