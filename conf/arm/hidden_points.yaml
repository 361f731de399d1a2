# Hand leaf: a rival's score includes the point cards expected from its purchases.
# The plain search samples those cards, so this control is one that leaves them out.
hidden_points:
  hand: {rival_points: expected}
  control:
    hand: {rival_points: public}
