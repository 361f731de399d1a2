"""What all stages share: the session, reuse and resuming, and finding leaves and players."""
