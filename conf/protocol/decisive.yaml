# The same four switches, each with enough seeds to tell +0.03 from nothing.
defaults:
  - /arm@arms: [leader, need, threat, block_leader]
  - /lineup@lineups.builders: builders
  - /lineup@lineups.population: population
  - _self_

name: decisive
stages:
  - name: main
    seeds: 100000-119999  # each arm plays as many of these as its pilot calls for
    size: {pilot: 90000-90255, half_width: 0.010}
    confirms: true
adoption: {gain: 0.03, cost: 1.25}
