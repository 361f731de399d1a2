# Four searches.
name: mirror
others: [baseline, baseline]  # slots 2 and 3: baseline, eta, fast or random
