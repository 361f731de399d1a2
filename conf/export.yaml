# Write a run's leaf to a file, with a card that tells how it was made.
# @stage learning.export
# @python export(run, out)
defaults:
  - _store
  - _self_

run: ???
out: ???  # the leaf file to write; its card goes beside it, ending in .md
overwrite: false
