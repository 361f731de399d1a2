# @package _global_
# leaf=neural: the net of recipe=second_net, as `init`, makes one pass over two million games.
# `data` is the runs of the recipes first_net, second_net and tables. The rest are the quick games of v1.
rounds: 1
games: 1200000
selfplay:
  trading: false
  search: {explore: 0.1}
selfplay_leaf: v1
passes: 1
optimiser: {rate: 0.003, weight_decay: 0.03}
target: {lam: 0.4}
gate: {trading: false, gain: 0.008, seeds: 8000}
final_seeds: 256
