# Rate leaves and players on one scale.
# @stage evaluation.ladder
# @python ladder(leaves)
defaults:
  - _stage
  - player: search  # who plays with each of `leaves`
  - search: null    # these override that player's settings
  - rules: default
  - _self_

leaves: []    # such as [hand,default,RUN,FILE]
entrants: []  # player files, such as [v1,fast]; each keeps its own leaf and settings

seeds: 0-255      # both ends included; every two entrants play each seed twice
depth: null       # for every entrant: 1 or 2; null leaves each its own
default_depth: 2  # for a player whose file gives no depth, such as search

anchor: null  # the entrant that is rated 0; null: a weighted mean of all
out: null     # also write the plot to this .png or .svg file
overwrite: false
