# The arm among copies of its control.
name: mirror
others: [baseline, baseline]  # slots 2 and 3: baseline, retaliator or any player
