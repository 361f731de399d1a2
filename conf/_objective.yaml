# For a sweep that optimises: -m with hydra/sweeper=optuna, or with objective= (docs/players.md).
# The figure of the JSON, or of its evaluation's, to maximise; -FIGURE minimises. An interval stands
# for its mean, and own_gain.low is its lower end. null is own_gain.
objective: null
fresh_seeds: null  # how many unused seeds confirm the best trial; null: as many as a trial has
