# Make offers as usual, but neither accept nor counter those of others.
never_accept:
  search: {accepts: false, counters: false}
