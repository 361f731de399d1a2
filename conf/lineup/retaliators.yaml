# Two depth-1 searches who rob and shun those who robbed them, and who heed a call to block the leader.
name: retaliators
others: [retaliator, retaliator]
