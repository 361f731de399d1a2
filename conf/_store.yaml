# What every command that opens the store shares.
defaults:
  - _command
  - _workers
  - _self_

store: ${oc.env:MLFLOW_TRACKING_URI,mlruns}  # a folder, or the URL of an MLflow server
trust_code: false  # true: run a stored run's bots, and a leaf's features that your own modules do not hold
