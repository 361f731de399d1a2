# Write a run's report: one HTML page, and its tables.
# @stage browse.report
# @python write_report(run, out)
defaults:
  - _stage
  - _self_

run: ???      # a finished run that compares, trains, rates, tunes or improves
# The store always keeps the page and its tables. These ask for copies.
out: null     # .html or a folder: the page; .md: every table; .csv: the table of effects
tables: null  # a folder, for each table as CSV and as Markdown
overwrite: false
