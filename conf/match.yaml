# Play one of our players against the bots of an outside engine.
# @stage evaluation.match
defaults:
  - _stage
  - _player
  - arm: baseline
  - rules: default  # an engine refuses those that it cannot play
  - _self_

# In every other seat. value and alphabeta need Catanatron's current source: see docs/catanatron.md.
opponent: random  # random, weighted, points, value or alphabeta
seeds: 0-99       # Catanatron's own seeds, one game each; both ends included
games: null       # so many games, from the first of the seeds on; null is one for each seed
