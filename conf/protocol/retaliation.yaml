# Robber policies, the call and refusals to trade, among rivals who react.
defaults:
  - /arm@arms: [own_resources, leader, wary, call, refuse_leader, embargo]
  - /lineup@lineups.retaliators: retaliators
  - _self_

name: retaliation
stages:
  - {name: main, seeds: 3000-3127, confirms: true}
adoption: {gain: 0.03, cost: 1.25}
