# The search behind ntuple.new_game, ntuple.load_game and ntuple.catanatron_player.
defaults:
  - _store
  - arm: baseline
  - search: default
  - _self_

leaf: default  # hand, default, a run or a leaf file
depth: 2
