# @package _global_
# leaf=default: the tables of v2 gain the tuples of `foresight`. `data` is the games of the nets.
defaults:
  - override /layout: foresight

init: v2
rounds: 1
games: 10000
selfplay: {trading: 0.1}
steps: [0.015]
average: 0.6
td: {lam: 0.5}
gate: {trading: false, gain: 0.01, seeds: 6000}
final_seeds: 2048
