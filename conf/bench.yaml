# Print the engine's signature and speed.
# @stage evaluation.bench
defaults:
  - _store
  - _player
  - _self_

depth: 1    # of the self-play, whatever the player's own
seconds: 2  # CPU time for each measurement
