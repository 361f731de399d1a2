# @package _global_
# Tables that beat the hand leaf, and a first look at the arms: under ten minutes on 2 cores.
name: quick
builders: {games: 10000, steps: [0.002, 0.001]}
generations:
  - {repeat: 4, games: 6000, trading: false, steps: [0.002, 0.001]}
  - {games: 14000, trading: false, td: {coherence: true}, steps: [0.03]}

hand_seeds: 0-63  # the tables against the hand leaf; null skips this
seeds: 0-255      # each arm against the tables baseline
