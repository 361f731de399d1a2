# What every command that makes a run shares. None of these changes a result.
defaults:
  - _store
  - _self_

workers: null  # threads; null is all cores
reuse: true    # false: work afresh even if a finished run has the same config, inputs and engine
