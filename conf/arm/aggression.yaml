# Hand leaf: opponent terms raised by half.
aggression:
  hand: {aggression: 1.5}
