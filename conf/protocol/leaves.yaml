# Does the verdict on a switch depend on the leaf? One search, under three leaves.
defaults:
  - /arm@arms: [leader, need, threat, block_leader]
  - /lineup@lineups.builders: builders
  - /lineup@lineups.population: population
  - _self_

name: leaves
leaf: [v1, default, neural]
stages:
  - name: main
    seeds: 200000-219999  # each arm plays as many of these as its pilot calls for
    size: {pilot: 190000-190127, half_width: 0.010}
    confirms: true
adoption: {gain: 0.03, cost: 1.25}
