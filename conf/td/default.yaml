lam: 0.6  # lambda: 0 learns from the next position alone, 1 from the game's result alone
# Temporal coherence: scale each weight's step by its summed error over its summed absolute error,
# since the start of the run. It needs steps some 20 times larger.
coherence: false
subtract_luck: true  # of dice, draws and steals, as valued by `init`, or else by the hand leaf
