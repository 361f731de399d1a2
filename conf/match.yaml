# Play one of our players against the bots of an outside engine.
# @stage evaluation.match
defaults:
  - _stage
  - _player
  - arm: baseline
  - rules: default  # an engine refuses those that it cannot play
  - _self_

# In every other seat. Catanatron has random, weighted and points, and its current source also value
# and alphabeta. JSettlers has jsettlers, its smart robots, and jsettlers_fast.
opponent: random
seeds: 0-99  # one game each, both ends included. JSettlers has no seeds, so there they only count
games: null  # so many games, from the first of the seeds on; null is one for each seed

# For JSettlers alone: see docs/engines.md.
jsettlers: null   # its server's jar, or a class path
pause_percent: 2  # of the robots' usual pauses, and of ours before an answer. Less makes them blunder
# Games at the same time; null is four for each worker, since a game is mostly pauses.
# With so many that the cores are full, the robots stall and the server forces their turns.
at_once: null
audit: false      # true: the server tells every hand after each roll, to check our state against.
                  # Our player is not shown them
