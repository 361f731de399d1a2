# Rob the leader: their blocked pips count in full, the other rivals' a tenth.
leader:
  switches: [leader]
