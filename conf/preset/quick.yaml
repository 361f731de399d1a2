# @package _global_
# Tables that beat the hand leaf, and a first look at the arms: about ten minutes on 2 cores.
name: quick
builders: {games: 20000}
generations:
  - {repeat: 6, games: 6000, trading: false}
  - {repeat: 2, games: 4000}

hand_seeds: 0-63  # the tables against the hand leaf; null skips this
seeds: 0-63       # each arm against the tables baseline
