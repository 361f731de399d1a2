# Late in the game, weigh the leader extra and consider roads that block them.
block_leader:
  switches: [block_leader]
