# The stages, seeds and rules of the Settlerust containment study.
defaults:
  - /arm@arms: [leader, need, threat, block_leader]
  - /lineup@lineups.builders: builders
  - /lineup@lineups.population: population
  - _self_

name: published
search:  # the shortlists of that study, and no short cuts
  {robber_moves: 4, opening_choices: 0, plans_robber_once: false, prunes_plans: false, prunes_trades: false}
stages:
  - {name: development, lineups: [builders], seeds: 0-63}
  - {name: confirmation, seeds: 800-863, confirms: true}
# An arm goes on, in both lineups, if its pooled effect is positive and its low end within reach of 0.
extension: {lineup: builders, reach: 0.03, seeds: 864-927}
combination: {seeds: 928-991}  # the extended arms together
# That study's own rule: each verdict goes by one interval, with no correction for the arms tried.
adoption: {gain: 0.03, cost: 1.25, corrected: false}
