# Continue a run that was stopped.
# @stage browse.resume
# @python resume(run)
defaults:
  - _store
  - _self_

run: ???
