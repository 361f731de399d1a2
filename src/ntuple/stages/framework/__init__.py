"""What all stages share: the session, and the lifecycle of a run."""
