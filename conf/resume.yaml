defaults:
  - _store
  - _workers
  - _self_

run: ???
