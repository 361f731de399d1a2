# Play against bots in your browser, with hints and a tutor.
# @stage browse.play
# @python play()
defaults:
  - _stage
  - _player
  - player@judge: champion  # gives the hints; its leaf plays the rollouts, and reviews your game
  - rules: default
  - _self_

port: 8765      # on 127.0.0.1; 0 takes any that is free
seat: null      # yours, from 0; null is the first, or whoever acts next in the position
seed: null      # of the first game, and one more for each new one; null is a secret one
position: null  # a position file to play on from, under its own rules but for those that you change
# The most offers that the bots put to you between two of your turns. Each rival gets a share,
# whose last is kept for an offer that gives as many cards as it takes. The rest are declined.
offers: 3
rollouts: 48    # of each choice, in a hint that asks for them and in the review
