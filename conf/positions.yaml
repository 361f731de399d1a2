# Write the positions of stored games as Parquet, with a row for each seat.
# @stage learning.positions
# @python positions(data)
defaults:
  - _stage
  - layout: null  # a layout whose own features become columns too
  - _self_

data: ???  # a selfplay or improve run, or a list of them
keep: 1.0  # the share of the positions to write; neighbours in a game are much alike

# The column `target` is a TD(lambda) return by this leaf, and `leaf_score` is its score.
leaf: null  # null: default, or hand under rules that default was not trained for
lam: 0.6    # 0 takes the leaf's view of the next position, 1 the game's result
subtract_luck: true  # of dice, draws and steals, as the leaf values them
