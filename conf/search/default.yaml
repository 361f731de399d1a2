# The settings of the search. docs/players.md explains them at length.
belief: tracker  # where hidden cards are sampled from: tracker, or counts (public counts only)
worlds: 4        # hidden worlds sampled for a decision

# Depth 2
scenarios: 2  # dice scenarios in each world
choices: 3    # it looks at so many choices at most,
margin: 0.1   # if their odds are within this share of the best
blend: 0.5    # the weight of what it finds, against the value at depth 1
sureness: 0.0  # a choice this many standard errors behind gets no more samples; 0: all get all
opening_choices: 8  # sites in the opening, whatever their odds; 0: choices and margin hold there too

# At depth 2, roll out the close choices, and whether to play a knight before the roll.
rollout_turns: 0  # the turns that a decision's rollouts may play, in all; 0: no rollouts
horizon: 5        # the turns of one rollout, with the one at hand

# At depth 1, judge the four best opening sites by a quick guess at the rest of the setup.
# Games without player trades go without, since it would take a fifth of their time.
finishes_setup: true

# The lengths of the shortlists
robber_moves: 10  # the published study of the switches has 4, as search=v2 does
roads: 4
opening_sites: 14

# Short cuts, which save much time and lose little: see docs/players.md
plans_robber_once: true  # plan the rest of the turn after one robber move for all; false: after each
prunes_plans: true       # let what one plan has found out stand for the turn's other plans
prunes_trades: true      # skip the trades that a like one rules out, and plan the others more briefly

# Offers
offers: 8           # in one turn at most
haggles: true       # ask for the best terms first, and give way; false: the two best small offers
trade_cards: 3      # the most cards on each side of a haggled offer or a counter-offer
guards: true        # charge dearly for cards with which a rival can build its last point
holds_out: false    # keep a counter-offer for the last offer, and try for better terms first

# Answers
accepts: true
counters: true
trade_margin: 0.03  # the share by which a rival's terms must raise one's own odds
last_margin: 0.0    # and so much more if the mover may be within two points of winning
outbids: true       # count on the trade that an earlier rival has agreed to

# Both
card_worth: 0.04     # the share of one's odds that a card is worth, beyond what the leaf says
partner_model: true  # learn how each rival trades; false takes all for searches
collectors: 0.0      # the prior chance that a rival trades as JSettlers' robots do

usual_turns: 72     # the usual length of a game, in turns of all; block_leader starts at two thirds
explore: 0.0        # the chance that a decision explores,
explore_noise: 0.5  # and the most log-odds by which it then misjudges each option
