# Never trade with the leader.
refuse_leader:
  switches: [refuse_leader]
