import importlib.util

# Catanatron is an optional extra, which `scripts/test` installs.
collect_ignore_glob = [] if importlib.util.find_spec("catanatron") else ["test_*.py"]
