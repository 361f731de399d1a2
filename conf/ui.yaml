# Start MLflow's UI for the store.
# @stage browse.ui
defaults:
  - _store
  - _self_

port: 5000  # on 127.0.0.1
