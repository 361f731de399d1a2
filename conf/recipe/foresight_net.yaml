# @package _global_
# leaf=neural for two or three players, and the first step to it for four: the net of v2 gains the
# inputs that look ahead, and learns from its own games.
init: v2_neural
rounds: 1
games: 100000
selfplay:
  trading: 0.05
  search: {robber_moves: 6, offers: 4, finishes_setup: false}
passes: 2
average: 0.3
net:
  inputs: [measures, hand, board, rivals, race, best_prospect, prospects, trails, setup]
optimiser: {rate: 0.001, weight_decay: 0.02}
target: {lam: 0.5}
gate: {trading: false}
final_seeds: 1024
