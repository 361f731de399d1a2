"""Runs, artifacts and lineage in MLflow. No other package imports MLflow."""
