name: adamw  # or sgd, with momentum
rate: 0.008
weight_decay: 0.2
batch: 1024  # positions, each with all its seats
schedule: linear  # how the rate falls to 0: linear, cosine or constant
warmup: 0.02      # the share of the training over which the rate rises from 0
