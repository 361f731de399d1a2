# List what nothing in the store needs, and remove it if told.
# @stage browse.gc
# @python gc()
defaults:
  - _store
  - _self_

delete: false   # true: remove what it lists
cache_days: 14  # compiled code is old once it has not been used for so many days
