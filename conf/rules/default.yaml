players: 4         # 2 to 4
points_to_win: 10  # 3 to 18
discard_limit: 7   # on a 7, a player with more cards than this discards half; 1 to 95
turn_cap: 400      # turns of all players together, setup aside, after which nobody wins; 1 to 5,000
trading: true      # whether players may trade with each other
tokens: spiral     # the rulebook's order of number tokens; or random: shuffled, with 6s and 8s apart
friendly_robber: false     # true: the robber may not go beside a rival who shows under 3 points
face_down_discards: false  # true: rivals see how many cards are discarded, but not which
