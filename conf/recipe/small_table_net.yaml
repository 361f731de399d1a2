# @package _global_
# leaf=v2_neural for two or three players. `init` is the tables of recipe=small_table.
neural: true
rounds: 1
games: 160000
selfplay: {trading: 0.05}
passes: 2
average: 0.0
net:
  inputs: [measures, hand, board, rivals, race, best_prospect, prospects]
  layers: [128, 32]
optimiser: {rate: 0.004, weight_decay: 0.08}
target: {lam: 0.4}
gate: {trading: false}
final_seeds: 256
