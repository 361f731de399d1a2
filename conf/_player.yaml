# Who plays. A file of the group `player` gives a leaf, a depth and the search's settings.
defaults:
  - player: search
  - search: null  # these override the player's; --cfg job lists them
  - _self_

# These override the player's file. A player without a leaf or a search ignores them.
leaf: null   # hand, default, neural, v1, v2, v1_neural, v2_neural, a run or a leaf file
depth: null  # own turns that the search looks at: 1 or 2

default_depth: 2  # for a player whose file gives no depth, such as search
