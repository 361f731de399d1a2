# What every command that makes a run shares. None of these changes a result.
defaults:
  - _store
  - _self_

reuse: true  # false: work afresh even if a finished run has the same config, inputs and code
name: null   # of the run; null: the command chooses
# Such as tags.owner=ada, tags={owner:ada,idea:robber} or tags=[pilot].
# 50 at most, of 5,000 characters each.
tags: null
experiment: ntuple  # the MLflow experiment that holds the run
