# Run a protocol that was fixed beforehand, and give its verdicts.
# @stage study.study
# @python study(protocol)
defaults:
  - _stage
  - protocol: published
  - rules: default
  - search: null  # these override the protocol's, and those the default search
  - _self_

leaf: null  # one leaf or a list; null: the protocol's, or else default
depth: 2
