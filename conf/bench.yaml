# Print the engine's signature and speed.
# @stage evaluation.bench
defaults:
  - _store
  - _self_

leaf: default  # the tables that play
seconds: 2     # CPU time for each measurement
