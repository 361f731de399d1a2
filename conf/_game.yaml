# The player behind ntuple.new_game, ntuple.load_game and ntuple.catanatron_player.
defaults:
  - _store
  - _player
  - arm: baseline
  - _self_
