# The positions of the stored games, labelled by TD(lambda).
keep: 0.5  # the share of them that a pass learns from; neighbours in a game are much alike
keep_setup: 1.0  # the same for the positions after a setup placement
lam: 0.6  # 0 learns from the next position alone, 1 from the game's result alone
subtract_luck: true  # of dice, draws and steals, as valued by the tables, or else by the hand leaf
