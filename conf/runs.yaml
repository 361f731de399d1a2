# List the runs in the store, with their results and their cost.
# @stage browse.runs
# @python runs()
defaults:
  - _store
  - _self_

run: null    # list only this run and the runs nested in it
stage: null  # list only this stage
status: null # finished, running, interrupted, killed or failed
name: null   # list only runs of this name; * stands for any text
tags: null   # list only runs with all these tags: tags.owner=ada, or tags=[owner] for any value
experiment: null  # list only this experiment
# cpu_seconds, or a figure of the results such as effect or effect.low: the largest first, or with
# a minus (-loss) the smallest. null: the oldest first
sort: null
limit: null  # list only the newest so many, or the first of those sorted
nested: false  # true: the terminal shows nested runs too. JSON always has them
