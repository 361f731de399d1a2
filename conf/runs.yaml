# List the runs in the store.
# @stage browse.runs
# @python runs()
defaults:
  - _store
  - _self_

run: null    # list only this run and the runs nested in it
stage: null  # list only this stage
status: null # finished, running, interrupted, killed or failed
limit: null  # list only the newest so many
