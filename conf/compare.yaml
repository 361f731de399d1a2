# Show runs side by side, with the differences between their arms and their configs.
# @stage evaluation.compare
# @python compare(runs)
defaults:
  - _store
  - _self_

runs: ???  # finished runs, as [A,B,...]; a shipped leaf stands for the run that made it
# null pools the evaluations of each arm, or says why not; true pools all the runs or exits with 2
pool: null
