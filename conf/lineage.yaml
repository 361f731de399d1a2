# Show what a run was made from, what that cost, and what was made from it.
# @stage browse.lineage
# @python lineage(run)
defaults:
  - _store
  - _self_

run: ???
