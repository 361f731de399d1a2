# Make a result again, with all its ancestry, in another store, and compare the checksums.
# @stage reproduction.reproduce
# @python reproduce(run)
defaults:
  - _stage
  - _self_

# Give one of these three.
run: null     # any finished run in the store
leaf: null    # a leaf file, which needs no store; or a shipped leaf, or a run that made one
bundle: null  # a .zip from `export`, which needs no store

into: reproduced  # the store for the new runs
retrain: false    # true: make a bundle's leaves again too, as run= and leaf= always do
reuse: false      # true: take over the stages that this store has finished already
