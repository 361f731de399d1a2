# Hand leaf: opponent terms off.
no_opponents:
  hand: {aggression: 0}
