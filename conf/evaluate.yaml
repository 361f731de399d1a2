defaults:
  - _stage
  - arm: baseline  # several combine: arm=[need,block_leader]
  - lineup: builders
  - rules: default
  - search: default  # shared by the arm and the control
  - _self_

leaf: default  # hand, default, a run or a leaf file
depth: 2
control_leaf: null   # null: the same as leaf
control_depth: null  # null: the same as depth
seeds: 0-63          # both ends included
