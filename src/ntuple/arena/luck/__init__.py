"""The luck of dice, draws and steals, which has mean zero and can be subtracted."""
