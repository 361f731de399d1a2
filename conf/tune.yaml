# Tune a player's search settings by SPSA, and write its player file.
# @stage tuning.tune
# @python tune(settings)
defaults:
  - _stage
  - _player
  - rules: default
  - _self_

# The settings to move, each with its range: settings.blend=[0,1] settings.offers=[0,2]
# A range is of fractions, of whole numbers or [false,true]. Each starts from the player's own
# value. One that can change no move, such as blend at depth 1, is refused.
settings: {}
# The most leaf evaluations that the tuned player may take, as a multiple of those of the player
# that it starts from; null sets no limit.
max_cost: null

games: 4000  # of the tuning, in pairs on validation seeds
seed: 0      # chooses those seeds, and the nudges
spsa:
  nudge: 0.15  # fishtest's c_end, as a share of each range; at least half a unit for a whole number
  rate: null   # fishtest's r_end; null is 0.6 / sqrt(games / 2)
  batch: 16    # pairs between two moves of the settings, and so the most that play at once

# The tuned player is then measured against the first, on seeds that choose nothing.
seeds: null       # such as 0-255; null: seeds that no other run has used,
fresh_seeds: 256  # and so many of them

out: null  # also write the player file here, as DIR/player/NAME.yaml
overwrite: false
