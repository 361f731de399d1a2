inputs: [measures, hand, board, rivals]  # groups: see docs/neural.md
hidden: 32  # units in the first layer, 32 at most
head: 16    # units in the second layer, 16 at most
