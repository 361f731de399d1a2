# Count cards through an event log: who holds what, and with what chance.
# @stage browse.track
defaults:
  - _command
  - _self_

log: ???           # a file of events, one JSON object a line; - follows standard input
# Past so many joint hands, only bounds are kept; 0 is the five rules alone.
# 1,000,000 at most, of about 100 bytes each.
max_worlds: 20000
