# Play and store training games.
# @stage learning.selfplay
# @python selfplay()
defaults:
  - _stage
  - rules: default
  - search: default
  - _self_

games: 10000
leaf: null  # hand, default, neural, a run or a leaf file; null lets the builders play
seed: 0     # each seed has training games of its own
depth: 1    # own turns that the search looks at

search:
  explore: 0.05
