# null: those of the net `init`, or else see _start.yaml.
# Groups, single inputs and features that are functions: see docs/reference/inputs.md.
# The group `own` is your features: those of `init`, and those of `layout`.
inputs: null
layers: null  # the width of each hidden layer, such as [128,32,32]: up to 16 layers of 512 units
