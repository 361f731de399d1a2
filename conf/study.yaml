# Run a protocol that was fixed beforehand, and give its verdicts.
# @stage study.study
# @python study(protocol)
defaults:
  - _stage
  - protocol: published
  - rules: default
  - search: default
  - _self_

leaf: null  # one leaf or a list; null: the protocol's, or else default
depth: 2
