# Show where an evaluation's arm first moved otherwise in each game, and what came of it.
# @stage evaluation.explain
# @python explain(run, out)
defaults:
  - _stage
  - _self_

run: ???  # a finished evaluate run

# The file and the splits cover every departure. The page holds this many, with their games.
shown: 400
from_seed: 0  # they are the first from this seed on

out: null  # a .html file or a folder, for a copy of the page; the store always keeps it
overwrite: false
