# What every command shares.
defaults:
  - _self_
  - override hydra/hydra_logging: none
  - override hydra/job_logging: none

format: text  # or json: one object on standard output, progress on standard error

hydra:
  # The store keeps each run's config and results, so Hydra writes no folder of its own.
  output_subdir: null
  run:
    dir: .
  sweep:
    dir: ${ntuple.sweep_folder:}
    subdir: .
  job:
    chdir: false
