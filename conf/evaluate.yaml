# Measure an arm against its control in swapped pairs.
# @stage evaluation.evaluate
# @python evaluate()
defaults:
  - _stage
  - _objective
  - _player
  - player@control_player: null  # null: the arm's player. A named one takes depth, but not leaf or search.*
  - arm: baseline  # several combine: arm=[need,block_leader]
  - lineup: builders
  - rules: default
  - _self_

seeds: 0-63  # both ends included
# These apply to the control alone, as does control_player.search.KEY.
control_leaf: null
control_depth: null

# A gain, such as 0.03: stop once the effect is known to be above 0 or below that gain.
until_decided: null
# A margin, such as 0.01: stop once the own gain is shown to be above minus that, or to be below 0.
no_worse_than: null
sprt: null  # the same test between any two own gains, such as [0,0.02]: is the arm better?

luck: true       # subtract the luck of dice, draws and steals; the plain estimate is shown too
luck_leaf: null  # values that luck; null: v1 or default if one fits the rules, else the control's
branch: true     # false plays every game from its start, to the same result
baseline: null   # an evaluate run with the same control and lineup, to borrow baseline games from
