"""The commands. Each has a line here, `conf/NAME.yaml`, and `cli/commands/NAME.py`."""

import importlib
from typing import Any

COMMANDS = {
    "run": "Train tables over generations of self-play, then compare the arms",
    "selfplay": "Play and store training games",
    "train": "Fit n-tuple tables to stored games",
    "neural": "Fit a small net to stored games, alone or on top of tables",
    "evaluate": "Measure an arm against its control in swapped pairs",
    "study": "Run a protocol that was fixed beforehand, and give its verdicts",
    "report": "Write a run's results as one HTML page, and its tables as CSV and Markdown",
    "power": "Say how many seeds and how long a wanted interval takes, from a pilot",
    "compare": "Show runs side by side, pool evaluations, and show how the configs differ",
    "runs": "List the runs in the store",
    "lineage": "Show what a run was made from, and what was made from it",
    "resume": "Continue a run that was stopped",
    "promote": "Give a run an alias",
    "export": "Write a run's leaf to a file, with a card that tells how it was made",
    "inspect": "Show what a leaf learned: coverage, calibration and heat maps",
    "track": "Count cards through an event log: who holds what, and with what chance",
    "log": "Write a stored game as an event log, from one seat's view",
    "boards": "Count the boards, or draw one",
    "match": "Play one seat against three of Catanatron's bots, in its engine",
    "crosscheck": "Replay Catanatron's games in our engine, and compare the rules",
    "bench": "Print the engine's signature and speed",
    "ui": "Start MLflow's UI for the store",
}


def load_command(name: str) -> Any:
    """Import a command only when it runs, which keeps `--help` fast."""
    return importlib.import_module(f"ntuple.cli.commands.{name}").COMMAND
