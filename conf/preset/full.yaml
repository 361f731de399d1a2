# @package _global_
# The strongest recipe: about an hour on 2 cores.
name: full
builders: {games: 40000}
generations:
  - {repeat: 20, games: 40000, trading: false, window: 2, steps: [0.001]}
  - {repeat: 8, games: 20000, window: 3, steps: [0.0005]}

hand_seeds: 0-511  # the tables against the hand leaf; null skips this
seeds: 0-255       # each arm against the tables baseline
