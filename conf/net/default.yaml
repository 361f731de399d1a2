# Groups, single inputs and features that are functions: see docs/neural.md.
# The shipped net adds race, best_prospect and prospects, which gain strength and take longer.
# The group `own` is your features: those of `init`, and those of `layout`.
inputs: [measures, hand, board, rivals, own]
layers: null  # the width of each hidden layer, such as [128,32,32]; null: [hidden, head]
hidden: 32
head: 16
