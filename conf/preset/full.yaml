# @package _global_
# The recipe of the tables v1.
name: full
builders: {games: 20000, steps: [0.002, 0.001]}
generations:
  # Short generations, while the players still change fast
  - {repeat: 6, games: 10000, trading: false}
  # Long ones, in which each weight slows down as its errors begin to cancel
  - {repeat: 3, games: 40000, trading: false, window: 1, td: {coherence: true}, steps: [0.03]}
  # A last, gentler pass over all of those
  - {games: 10000, trading: false, window: 4, td: {coherence: true}, steps: [0.015]}

hand_seeds: 0-511  # the tables against the hand leaf; null skips this
seeds: 0-511       # each arm against the same tables without it
