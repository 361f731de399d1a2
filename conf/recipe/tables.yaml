# @package _global_
# leaf=v2: the tables of v1 gain the tuples of `outlook`, and learn from games of both kinds.
defaults:
  - override /layout: outlook

init: v1
rounds: 1
games: 320000
selfplay: {trading: 0.25}
steps: [0.02, 0.01]
average: 0.5
gate: {gain: 0.02}
final_seeds: 256
