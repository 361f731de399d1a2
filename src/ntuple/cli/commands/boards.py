from rich.console import Console

from ntuple.cli.command import Command
from ntuple.game.orbits import Census
from ntuple.report.board_text import board_text
from ntuple.stages.browse.boards import BoardsConfig, ShownBoard, boards


def _show(result: Census | ShownBoard, console: Console) -> None:
    if isinstance(result, Census):
        console.print(_census(result))
    elif result.path:
        console.print(f"{result.title()}, drawn in {result.path}")
    else:
        console.print(board_text(result.board()), result.title(), sep="\n\n")


def _census(census: Census) -> str:
    width = len(f"{census.setups:,}")
    return (
        f"setups    {census.setups:{width},}\n"
        f"burnside  {census.burnside:{width},}\n"
        f"distinct  {census.distinct:{width},}\n\n"
        f"burnside divides by all {census.symmetries} symmetries of the frame, "
        "but a mirrored token spiral is not a legal set-up.\n"
        f"Only {census.acting} of them, the rotations, turn legal set-ups into legal ones, "
        "and distinct divides by those."
    )


COMMAND = Command(BoardsConfig, boards, _show)
