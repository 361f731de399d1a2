defaults:
  - _store
  - _self_

run: ???
out: ???  # the leaf file to write; its card goes beside it, ending in .md
overwrite: false
