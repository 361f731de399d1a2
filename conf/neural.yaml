# Fit a net to stored games, alone or on top of tables.
# @stage learning.neural
# @python neural(data)
defaults:
  - _stage
  - _against
  - _net
  - layout: null  # one whose `features` the net reads; its tuples do not count
  - _self_

data: ???   # a selfplay or improve run, or a list of them
init: null  # tables to build on, or a net to go on training; null trains a net alone
teacher: null  # a leaf, such as a model, whose win chances are the labels in place of the results.
               # Validation still goes by the results
seed: 0     # of the first weights, and of the order of the data
# The leaf is the mean of the weights over this last share of the training; null: see _start.yaml.
average: null

# The strength curve: one seat with the net against hand-leaf seats, at depth 1, on validation seeds.
curve:
  games: 200  # at each point; 0 turns the curve off
  points: 3   # spread evenly over the training, the last at its end
  trading: false
