# Write a stored game as an event log, from one seat's view.
# @stage browse.game_log
defaults:
  - _store
  - _self_

data: ???   # a selfplay run, or one of its Parquet files
game: 0     # counted from 0
seat: null  # whose view to take, counted from 0; null is a spectator's
out: null   # the file to write; null prints the log
overwrite: false
