# Write a page that steps through stored games.
# @stage browse.view
# @python view(data, out)
defaults:
  - _store
  - _self_

data: ???   # a selfplay, match, play or evaluate run (its baseline games), or a file of games
game: 0     # the first to show, counted from 0
shown: 20   # how many
leaf: null  # gives the win chances; null is the one that played, else the shipped tables

out: ./     # a .html file, or a folder
overwrite: false
