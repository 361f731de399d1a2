# The settings of the first release, frozen as a yardstick. Never change what these play.
belief: tracker
worlds: 4
scenarios: 2
choices: 3
margin: 0.1
blend: 0.5
robber_moves: 4
roads: 4
opening_sites: 14
offers: 2
usual_turns: 72
explore: 0.0
explore_noise: 0.5
