# The Settlerust study's earlier rounds, under the hand leaf.
defaults:
  - /arm@arms: [leader, need, threat, race, hidden_points, block_leader, no_opponents, aggression]
  - /lineup@lineups.builders: builders
  - _self_

name: hand_leaf
search:  # the shortlists of that study, and no short cuts
  {robber_moves: 4, opening_choices: 0, plans_robber_once: false, prunes_plans: false, prunes_trades: false}
leaf: hand
stages:
  - {name: main, seeds: 2000-2127, confirms: true}
adoption: {gain: 0.03, cost: 1.25}
