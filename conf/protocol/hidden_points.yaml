# The one arm of `hand_leaf` that looked good there, on other seeds.
defaults:
  - /arm@arms: [hidden_points]
  - /lineup@lineups.builders: builders
  - _self_

name: hidden_points
leaf: hand
stages:
  - {name: main, seeds: 220000-221023, confirms: true}
adoption: {gain: 0.03, cost: 1.25}
