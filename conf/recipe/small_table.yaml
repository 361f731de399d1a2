# @package _global_
# leaf=v2 for two or three players. `init` is the tables of preset=quick for that table.
defaults:
  - override /layout: outlook

rounds: 2
games: 60000
selfplay: {trading: 0.1}
window: 2
steps: [0.03]
average: 0.5
gate: {trading: false}
final_seeds: 256
