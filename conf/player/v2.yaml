# The champion of the second release, frozen as a yardstick. Never change what it plays.
defaults:
  - /search: v2
  - _self_

kind: search
leaf: v2_neural
depth: 2
search:
  worlds: 8
  scenarios: 6
  choices: 5
  margin: 0.15
  blend: 0.7
  sureness: 1.5
  opening_choices: 12
  opening_sites: 24
  robber_moves: 10
  roads: 8
  offers: 16
  collectors: 0.25
