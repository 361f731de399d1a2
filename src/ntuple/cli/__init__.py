"""The command line: Hydra entry points and terminal output."""
