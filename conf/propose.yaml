# Propose tuples to add to a layout, from stored games.
# @stage learning.propose
# @python propose(data)
defaults:
  - _stage
  - _self_

data: ???     # a selfplay or improve run, or a list of them
games: 20000  # at most so many are read; one in five is held out, to test the proposal on
tuples: 8     # at most so many are proposed
out: null     # a file to copy the new layout to, such as ideas/layout/more.yaml
overwrite: false

extends: standard  # the layout to add to; layout=NAME means the same
layout:
  extends: ${extends}
