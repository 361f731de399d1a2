# Roll out the decisions of stored games, and say how many wins the players gave away.
# @stage evaluation.review
# @python review(data, out)
defaults:
  - _stage
  - player@judge: null  # lists the choices and plays the rollouts; null: the search, with the shipped net
  - search: null        # these override the judge's settings
  - _self_

data: ???   # a selfplay, match, play or evaluate run (its baseline games), or a file of games
game: 0     # the first to review, counted from 0
games: 10   # how many at most; one that repeats an earlier one move for move is passed over
seat: null  # a number, or all; null is yours in play, our player's in a match, the control's in an evaluation, else all
all_offers: false  # true: also the offers and answers that moved no card, which are far more.
                   # A good trade that is turned down twice in a turn then counts twice

leaf: null  # the judge's, in place of its own; it values the position at the horizon
depth: 1    # the judge's; null leaves it its own

choices: 3    # of the judge's best, besides the one that was played
rollouts: 48  # of each choice at most, to find the best
checks: 6     # fresh rollouts of each, to value it; from half to four times as many, by their spread
horizon: 9    # turns that a rollout plays, with the one at hand; null plays to the end
trades: none  # which rollouts have player trades after that turn: none, checks or all. Trades are slow and noisy
seed: 0       # of the rollouts' cards and dice

shown: 100  # the page holds so many of the costliest decisions
out: null   # a .html file or a folder, for a copy of the page; the store always keeps it
overwrite: false
