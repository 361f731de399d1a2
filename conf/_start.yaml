# What `train`, `neural`, `run` and `improve` do where a key is null. It depends on `init`: a leaf that
# has learned from many games loses strength at the pace that suits blank weights.
new_tables:  # without init
  layout: foresight
  steps: [0.002, 0.001, 0.0005]
  average: 0.0
more_tables:
  steps: [0.002]
  average: 0.5
new_net:  # alone, or on top of tables
  net:
    inputs: [measures, hand, board, rivals, race, best_prospect, prospects, trails, setup, own]
    layers: [32, 16]
  optimiser: {rate: 0.008, weight_decay: 0.2}
  average: 0.0
more_net:  # it has the layers and inputs of init, and gains the group `own`
  optimiser: {rate: 0.0003, weight_decay: 0.0}
  average: 0.5
