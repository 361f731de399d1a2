# Train tables over generations of self-play, then compare the arms.
# @stage learning.pipeline
# @python run()
defaults:
  - _stage
  - _against
  - _net
  - rules: default
  - search: default  # for all its games, unless `generation` says otherwise
  - td: default
  - layout: standard  # foresight wins more, but its games take over twice as long
  - lineup: builders
  - arm@arms: [leader, need, threat, block_leader]  # one comparison each; arms=[] skips them
  - _self_
  - preset: quick

# The preset sets these four:
#   builders     the first generation, which the builders play
#   generations  the later ones, as a list; `repeat: N` stands for N like entries
#   seeds        of each arm's comparison
#   hand_seeds   of the tables against the hand leaf; null skips that
seed: 0  # another gives other games

# What a generation does, unless its entry in the preset's `builders` or `generations` says otherwise.
generation:
  games: 5000
  trading: true  # player trades in its games; rules.trading=false turns them off everywhere
  depth: 1
  explore: 0.05  # chance of an exploring move; search.explore is refused
  window: 2      # train on the games of this many generations, this one included
  steps: [0.001]  # one pass over those games for each step size
  lam: ${td.lam}
  # An entry that gives some of these settings keeps the others.
  search: {worlds: 2, robber_moves: 4}  # other search settings for its games: these buy more games
  td: {}  # other TD settings for its training

# The strength curve of each generation's training: see train.yaml.
curve:
  games: 200
  points: 1
  trading: false

depth: 2  # of the comparisons

# true: also train a net on top of the last tables, compare the two, and compare the arms under both.
neural: false
neural_window: 4  # the net learns from the games of this many generations, the last ones
