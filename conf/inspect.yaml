# Show what a leaf learned: what its tuples and features add, and its calibration.
# @stage learning.inspection
defaults:
  - _store
  - _self_

leaf: default  # default, a run or a leaf file
games: 400     # of the leaf against itself, at depth 1, on validation seeds
trading: false

# The tuples to draw as heat maps, each as the layout names it: tuples=[[wheat_pips,ore_pips]].
# A tuple of more than two features shows its first two, averaged over the others as they were met.
tuples: null  # null: the six tuples of several features that move the score most
out: null     # a .png or .svg file for the heat maps and the calibration plot
overwrite: false
