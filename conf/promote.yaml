# Give a run an alias.
# @stage browse.promote
# @python promote(run, alias)
defaults:
  - _store
  - _self_

run: ???
alias: ???  # from now on a name for the run
