# The strongest player that we have: the shipped net, longer lists, rollouts and harder bargaining.
kind: search
leaf: neural
depth: 2
search:
  worlds: 8
  scenarios: 6
  choices: 8
  margin: 0.4
  blend: 0.7
  sureness: 1.5
  opening_choices: 12
  rollout_turns: 3000
  opening_sites: 24
  finishes_setup: false
  robber_moves: 10
  plans_robber_once: false
  prunes_trades: false
  roads: 8
  offers: 16
  holds_out: true
  last_margin: 0.4
  collectors: 0.25
