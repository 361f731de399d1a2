# The search sees every legal robber move, which shows what the shortlist costs.
unpruned:
  switches: [unpruned]
