# @package _global_
# leaf=neural for four players. `init` is the net of recipe=foresight_net, and `data` earlier games.
rounds: 1
games: 360000
selfplay:
  trading: 0.08
  search: {robber_moves: 6, offers: 4, finishes_setup: false}
passes: 1
average: 0.3
optimiser: {rate: 0.001, weight_decay: 0.02}
target: {lam: 0.5, keep: 0.7}
gate: {trading: false, gain: 0.01, seeds: 6000}
final_seeds: 1024
