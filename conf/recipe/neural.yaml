# @package _global_
# leaf=v2_neural: the net of recipe=first_net, as `init`, gains two inputs and learns from its own games.
rounds: 1
games: 240000
selfplay: {trading: 0.2}
passes: 2
average: 0.0
net:
  inputs: [measures, hand, board, rivals, race, best_prospect, prospects]
  layers: [128, 32]
optimiser: {rate: 0.003, weight_decay: 0.08}
target: {lam: 0.4}
gate: {trading: false, gain: 0.01, seeds: 6000}
final_seeds: 256
