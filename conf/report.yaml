# Write a run's report: one HTML page, its tables and its figures.
# @stage browse.report
# @python write_report(run, out)
defaults:
  - _stage
  - _self_

run: ???      # a finished run that compares, trains, rates, tunes or improves
# The store always keeps the page, its tables and its figures. These ask for copies.
# out ends in .html, or is a folder, for the page; .md for every table; .csv, .tex or .pdf for the effects.
out: null
tables: null   # a folder, for each table as CSV, Markdown and LaTeX
figures: null  # a folder, for each figure as PDF
overwrite: false
