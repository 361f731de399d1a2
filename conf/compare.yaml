defaults:
  - _store
  - _self_

runs: ???  # finished runs, as [A,B,...]
