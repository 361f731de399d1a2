# Write a run to one file that others can reproduce, or its leaf to a file with a card.
# @stage learning.export
# @python export(run, out)
defaults:
  - _store
  - _self_

run: ???
out: ???  # FILE.zip for a bundle of any finished run; any other name for its leaf, with a card beside it in .md
overwrite: false
