# Play and store training games.
# @stage learning.selfplay
# @python selfplay()
defaults:
  - _stage
  - _player
  - rules: default
  - _self_
  - override player: null  # in every seat; null is search if a leaf is given, else the builders

games: 10000
seed: 0  # runs with the same seed have the same boards and dice, so give each generation its own
default_depth: 1  # for a player whose file gives no depth, such as search

# Other players, such as [eta,fast,RUN]: builders, and leaves that play with the player's search.
pool: []
pool_share: 0.5  # the chance that one of them takes a seat; one seat always stays the player's

search:
  explore: 0.05  # the chance that a decision explores, whatever the player's own
