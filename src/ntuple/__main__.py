"""`python -m ntuple` is the `ntuple` command."""

from ntuple.cli.main import main

main()
