lam: 0.6  # lambda: 0 learns from the next position alone, 1 from the game's result alone
coherence: false  # scale each weight's step by how much its errors have agreed in sign
subtract_luck: true  # of dice, draws and steals, as valued by `init`, or else by the hand leaf
