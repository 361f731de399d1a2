# Say how many seeds and how long a wanted interval takes, from a pilot.
# @stage evaluation.power
# @python power(run)
defaults:
  - _store
  - _self_

run: ???          # the pilot: an evaluate run
half_width: 0.01  # of the 95% interval on the effect, in wins per game
workers: null     # for the time; null is all cores
