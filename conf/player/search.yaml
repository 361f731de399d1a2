# Today's search with the best shipped tables. Its depth is the command's default_depth.
defaults:
  - /search: default
  - _self_

kind: search
leaf: default
