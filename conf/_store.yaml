# What every command that opens the store shares.
defaults:
  - _command
  - _self_

store: ${oc.env:MLFLOW_TRACKING_URI,mlruns}  # a folder, or the URL of an MLflow server
