# The arm and its control beside a third search and a builder.
name: population
others: [baseline, eta]  # slots 2 and 3: baseline, retaliator or any player
