players: 4         # 2 to 4
points_to_win: 10
discard_limit: 7   # on a 7, a player with more cards than this discards half
turn_cap: 400      # turns of all players together, after which the game ends without a winner
trading: true      # whether players may trade with each other
tokens: spiral     # the rulebook's order of number tokens; or random: shuffled, with 6s and 8s apart
friendly_robber: false     # true: the robber may not go beside a rival who shows under 3 points
face_down_discards: false  # true: rivals see how many cards are discarded, but not which
