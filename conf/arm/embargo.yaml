# Never trade with another player.
embargo:
  switches: [embargo]
