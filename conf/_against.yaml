# For a sweep that optimises a command that makes a leaf. That of a `run` is its net, if any.
defaults:
  - _objective
  - _self_

against: null  # in such a sweep, each leaf takes one seat at a table of this leaf; null is hand
trial:  # those games
  seeds: 1000000000-1000000127  # they choose the best, so they lie far from those of any claim
  depth: 1
  trading: true
