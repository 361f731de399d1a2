# Fit n-tuple tables to stored games.
# @stage learning.train
# @python train(data)
defaults:
  - _stage
  - _against
  - layout: standard  # with init= and no layout=, the layout of init
  - td: default
  - _self_

data: ???   # a selfplay or improve run, or a list of them
init: null  # the tables to start from: default, a run or a leaf file; null starts from zero
teacher: null  # a leaf, such as a model, whose win chances are the labels in place of the results
seed: 0     # orders the shards, and the games within each
# One pass over the data for each step size: how far a position moves each weight that it reads,
# for an error of one win.
steps: [0.002, 0.001, 0.0005]
average: 0.0  # the leaf is the mean of the weights over this last share of the training

# The strength curve: one seat with the tables against hand-leaf seats, at depth 1, on validation seeds.
curve:
  games: 200  # at each point; 0 turns the curve off
  points: 3   # spread evenly over the training, the last at its end
  trading: false
