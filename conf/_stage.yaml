# What every command that makes a run shares. None of these changes a result.
defaults:
  - _store
  - _self_

reuse: true  # false: work afresh even if a finished run has the same config, inputs and code
name: null   # of the run; null: the command chooses
tags: null   # such as tags.owner=ada, tags={owner:ada,idea:robber} or tags=[pilot]
experiment: ntuple  # the MLflow experiment that holds the run
