# Play one of our players against three bots of an outside engine.
# @stage evaluation.match
defaults:
  - _stage
  - arm: baseline
  - search: default
  - _self_

# Three of these. value and alphabeta need Catanatron's current source: see docs/catanatron.md.
opponent: random  # random, weighted, points, value or alphabeta
seeds: 0-99       # Catanatron's own seeds, one game each; both ends included
player: search    # or fast, eta or random, which take no leaf, depth, arm or search
leaf: default     # hand, default, neural, a run or a leaf file
depth: 2
