# Make a leaf of an ONNX model.
# @stage learning.register
# @python register(model, inputs)
defaults:
  - _stage
  - _self_

model: ???   # an .onnx file that takes float32 [rows, len(inputs)] and gives each row's log-odds
inputs: ???  # the columns of `positions` that it takes, in their order: inputs=[points,pips].
             # 2,000 at most
init: null   # tables, a net or hand, whose score is added to the model's; null: it judges alone
data: null   # the positions run that it learned from, or a list of them. They give the lineage,
             # the rules, and your own features among the inputs
choices: 6   # the model judges so many of each decision's best choices, from 2 to 12
