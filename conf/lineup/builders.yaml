# The arm and its control beside the two builders.
name: builders
others: [eta, fast]  # slots 2 and 3: baseline, retaliator or any player, such as random
