# Make a result again, with all its ancestry, in another store, and compare the checksums.
# @stage reproduction.reproduce
# @python reproduce(run)
defaults:
  - _stage
  - _self_

# Give one of these two.
run: null   # any finished run in the store
leaf: null  # a leaf file, which needs no store; or a shipped leaf, or a run that made one

into: reproduced  # the store for the new runs
reuse: false      # true: take over the stages that this store has finished already
