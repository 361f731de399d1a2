defaults:
  - _store
  - _self_

run: ???
workers: null  # threads; null is all cores
