defaults:
  - _store
  - _self_

run: ???
