# Hand leaf: once a rival is within two points of winning, only the leader's points count against
# it, with those that its hand and production promise for its next turn.
race:
  hand: {race: true}
