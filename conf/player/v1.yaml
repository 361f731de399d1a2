# The search of the first release, frozen as a yardstick. Never change what it plays.
defaults:
  - /search: v1
  - _self_

kind: search
leaf: v1
depth: 2
