# Give a run an alias.
# @stage browse.promote
# @python promote(run, alias)
defaults:
  - _store
  - _self_

run: ???  # a finished run
# From now on a name for the run, in MLflow's registry under the model `ntuple`. An alias can move.
# It cannot be a shipped leaf's name, null, latest, v and a number, or hexadecimal digits alone.
alias: ???
