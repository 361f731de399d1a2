import shutil

from rich.console import Console
from rich.constrain import Constrain

from ntuple.belief.summary import Summary
from ntuple.cli.command import Command
from ntuple.report.tracker_view import tracker_view
from ntuple.stages.browse.track import TrackConfig, track


def _show(summary: Summary, console: Console) -> None:
    width = shutil.get_terminal_size().columns if console.is_terminal else None
    console.print(Constrain(tracker_view(summary), width))


COMMAND = Command(TrackConfig, track, _show)
