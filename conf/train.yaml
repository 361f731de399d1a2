# Fit n-tuple tables to stored games.
# @stage learning.train
# @python train(data)
defaults:
  - _stage
  - _against
  - layout: null  # its tuples join those of init; null: that of init, or else foresight
  - td: default
  - _self_

# A selfplay or improve run, or a list of them, alike in players and points_to_win.
# A game counts once, however many of them hold it.
data: ???
init: null  # the tables to start from: default, a run or a leaf file; null starts from zero
teacher: null  # a leaf, such as a model, whose win chances are the labels in place of the results
seed: 0     # orders the shards, and the games within each
drop: false  # true: the tables of init that `layout` lacks are dropped

# One pass over the data for each step size: how far a position moves each weight that it reads,
# for an error of one win. This and `average` depend on init where they are null: see _start.yaml.
steps: null
average: null  # the leaf is the mean of the weights over this last share of the training
# The share of the step by which the tables of init move; new tables take all of it.
# null: 1 if you give steps, or else the data's share of all the games behind the new leaf.
init_pace: null

# The strength curve: one seat with the tables against hand-leaf seats, at depth 1, on validation seeds.
curve:
  games: 200  # at each point; 0 turns the curve off
  points: 3   # spread evenly over the training, the last at its end
  trading: false
