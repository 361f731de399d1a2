# Hand leaf: once a rival is within two points of winning, only the leader's points count against it.
race:
  hand: {race: true}
