# The settings of the search. docs/players.md explains them at length.
belief: tracker  # where hidden cards are sampled from: tracker, or counts (public counts only)
worlds: 4        # hidden worlds sampled for a decision

# Depth 2
scenarios: 2  # dice scenarios in each world
choices: 3    # it looks at so many choices at most,
margin: 0.1   # if their odds are within this share of the best
blend: 0.5    # the weight of what it finds, against the value at depth 1

# The lengths of the shortlists
robber_moves: 4
roads: 4
opening_sites: 14

offers: 2  # to the table, in one turn

usual_turns: 72     # the usual length of a game, in turns of all; block_leader starts at two thirds
explore: 0.0        # the chance that a decision explores,
explore_noise: 0.5  # and the most log-odds by which it then misjudges each option
