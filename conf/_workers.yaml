# Where games are played. These change no result, except how much an `improve` fits into a budget.
workers: null      # cores of this machine; null is all, up to a container's quota
executor: threads  # or ray: see docs/runs.md
ray_address: null  # HOST:PORT or auto; null is RAY_ADDRESS, else a Ray on this machine alone
