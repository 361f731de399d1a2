# @package _global_
# The first step to leaf=v2_neural: a net on top of v1, which learns from the games of v1.
init: v1
neural: true
rounds: 1
games: 250000
passes: 2
average: 0.0
net:
  inputs: [measures, hand, board, rivals, race]
  layers: [128, 32]
optimiser: {rate: 0.004, weight_decay: 0.08}
target: {lam: 0.4}
gate: {trading: false}
