# For a sweep that optimises: -m with hydra/sweeper=optuna, or with objective= (docs/tuning.md).
objective: null    # the figure of the JSON to maximise, or -FIGURE to minimise; null is own_gain
fresh_seeds: null  # how many unused seeds confirm the best trial; null: as many as a trial has
