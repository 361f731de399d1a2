"""Internal: from YAML and overrides to a typed config, for the command line and the API alike."""
