name: adamw  # or sgd, with momentum
rate: null   # this and the next depend on init: see _start.yaml
weight_decay: null
batch: 1024  # positions, each with all its seats
schedule: linear  # how the rate falls to 0: linear, cosine or constant
warmup: 0.02      # the share of the training over which the rate rises from 0
