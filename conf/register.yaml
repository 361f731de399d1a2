# Make a leaf of an ONNX model.
# @stage learning.register
# @python register(model, inputs)
defaults:
  - _stage
  - _self_

model: ???   # an .onnx file that takes float32 [rows, len(inputs)] and gives each row's log-odds
inputs: ???  # the columns of `positions` that it takes, in their order: inputs=[points,pips]
init: null   # a leaf whose score is added to the model's; null lets the model judge alone
data: null   # the positions run that it learned from, or a list of them
choices: 6   # the model judges so many of each decision's best choices, from 2 to 12
