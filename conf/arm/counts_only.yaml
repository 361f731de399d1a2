# Sample hidden cards from public counts, without the card tracker.
counts_only:
  search: {belief: counts}
