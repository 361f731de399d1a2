# Play one of our players against three bots of an outside engine.
# @stage evaluation.match
defaults:
  - _stage
  - _player
  - arm: baseline
  - _self_

# Three of these. value and alphabeta need Catanatron's current source: see docs/catanatron.md.
opponent: random  # random, weighted, points, value or alphabeta
seeds: 0-99       # Catanatron's own seeds, one game each; both ends included
