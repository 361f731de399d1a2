# How a net is trained: by `neural`, and by `run neural=true`.
defaults:
  - net: default
  - target: td  # the labels: td, or outcome for the game's result alone
  - optimiser: default
  - _self_

passes: 2     # of the net over its data
device: auto  # auto (CUDA if there is one), cpu or cuda
validation:
  games: 2000  # held out of the net's data, but never more than one game in five
  points: 8    # spread evenly over the training, the last at its end
  # The selfplay runs that they come from. null: those of the data that nothing behind init or
  # teacher has learned from, or else new games like the data's last.
  data: null
