defaults:
  - _store
  - _self_

run: ???
alias: ???  # from now on a name for the run
