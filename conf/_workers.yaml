# Where games are played. None of these changes a result.
workers: null      # cores of this machine; null is all
executor: threads  # or ray: see docs/cluster.md
ray_address: null  # HOST:PORT or auto; null is RAY_ADDRESS, else a Ray on this machine alone
