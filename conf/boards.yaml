# Count the boards, or draw one.
# @stage browse.boards
defaults:
  - _command
  - rules: default  # only rules.tokens changes a board
  - _self_

action: count  # or show
seed: 0        # show the board of the game with this seed
out: null      # a .png or .svg file to draw it in; null draws in the terminal
overwrite: false
