# Make a leaf better: play, train a candidate, and keep it only if it wins.
# @stage improvement.improve
# @python improve(init)
defaults:
  - _stage
  - _net
  - rules: null  # these override the rules of init, but trading is on unless you turn it off
  - search: default  # of all its games, unless selfplay, long_search or gate says otherwise
  - td: default
  - layout: null  # its tuples join those of init
  - _self_
  - recipe: null  # the settings that made a shipped leaf

init: ???     # the leaf to improve: tables or a net
budget: null  # by the clock, the last figure included, such as 90s, 30m or 2h
rounds: null  # give this, a budget or both: it stops at whichever comes first
alias: null   # names the best leaf, but is taken from another leaf only by beating it
seed: 0       # another gives other games
neural: false  # true: the candidates are nets, on top of the tables of init

# The games of a round. The best leaf so far plays them.
games: 30000  # a budget may fit a round to the time that is left
selfplay:
  trading: 0.15  # the share of them with trades, which take six times as long; or true or false
  depth: 1
  search: {explore: 0.05, worlds: 2, robber_moves: 4}
selfplay_leaf: null  # plays in place of the best, such as the tables under a net, which are faster
# Some of them by a far longer search, so that the labels follow its play.
long_search:
  share: 0.0
  depth: 2
  search: {worlds: 8, scenarios: 8, choices: 6, margin: 0.25, blend: 0.8}
# Other players at the table: see selfplay.yaml.
pool: []      # builders and leaves, such as [eta,fast,v1]
pool_past: 0  # and so many of the leaves that the best has replaced, the latest ones
pool_share: 0.5

# A candidate starts from the best leaf, and learns from the games of the last few rounds.
data: []  # and from the games of these selfplay or improve runs
window: 1
max_window: 6  # each rejection adds a round to the window, and shrinks the steps, up to this
average: null  # its weights are the mean over this last share of its training: see _start.yaml
teacher: null  # a leaf whose win chances are the labels, in place of the games' results
drop: false    # this and the next two are for tables: see train.yaml
steps: [0.03]
td:
  coherence: true
validation:  # for a net; games choose it, so few are held out
  games: 200
  points: 1

# The gate: the candidate in one seat, and the best leaf in the others.
depth: 1
gate:
  # A sequential test of an own gain of 0 against this one. Lower it for a leaf that is already
  # strong: half the gain needs four times the seeds.
  gain: 0.02
  seeds: 2048  # at most; a candidate that is still undecided is rejected
  trading: true
  search: {}
final_seeds: 512  # of the last figure, which is played as the gate is; fewer on a short budget
