# Never trade with another player: no offers, acceptances or counter-offers.
embargo:
  switches: [embargo]
