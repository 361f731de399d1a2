# Score leaves on the decisions of a review, without playing a game.
# @stage evaluation.grade
# @python grade(review, leaves)
defaults:
  - _stage
  - _self_

review: ???  # a finished review run
leaves: ???  # such as [default,neural,RUN,FILE]
