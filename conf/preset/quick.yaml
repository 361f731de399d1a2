# @package _global_
# Tables that beat the hand leaf, and a first look at the arms: under ten minutes on 2 cores.
name: quick
builders: {games: 8000, steps: [0.003, 0.002]}
generations:
  - {repeat: 3, games: 6000, trading: false, steps: [0.002]}

hand_seeds: 0-31  # the tables against the hand leaf; null skips this
seeds: 0-63       # each arm against the same tables without it
