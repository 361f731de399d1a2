"""Count the boards, or draw one.

With spiral tokens the set-ups are 114 layouts of tokens (19 places for the desert, 6 corners to
start from) x 18!/(4!4!4!3!3!) of the other terrain x 9!/4! of the harbours. Three rotations and
three reflections keep the harbours in place, but no layout has a legal mirror image, and Burnside's
lemma needs a set that the symmetries map onto itself. So `distinct` divides by the rotations alone.

A board's id is the first 80 bits of the SHA-256 of the least of its six images.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field
from rich.console import Console

from ntuple.errors import UserError
from ntuple.game.board import Board, new_board
from ntuple.game.orbits import Census
from ntuple.game.rules import Rules
from ntuple.game.symmetry import canonical_id, count_boards
from ntuple.report.board_style import TERRAIN_NAMES, harbours
from ntuple.report.board_text import board_text
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.outputs import PICTURES, OutKeys, writing
from ntuple.stages.framework.session import Session


class BoardsConfig(OutKeys):
    action: Literal["count", "show"]
    seed: Annotated[int, Field(ge=0, lt=2**63)]
    rules: Rules


@dataclass(frozen=True)
class ShownBoard:
    seed: int
    token_order: str  # the setting `rules.tokens`
    id: str  # equal for symmetric boards
    terrain: list[str]  # by hex, in reading order
    tokens: list[int]  # 0 on the desert
    harbours: list[str]  # counter-clockwise from the east
    path: Path | None

    def board(self) -> Board:
        return new_board(Rules(tokens=self.token_order), self.seed)

    def title(self) -> str:
        return f"seed {self.seed}, id {self.id}"


def boards(config: BoardsConfig, session: Session) -> Census | ShownBoard:
    if config.action == "show":
        return _show(config)
    if config.out:
        raise UserError("out= names a picture of one board. Add action=show.")
    if config.rules.tokens != "spiral":
        raise UserError("Only boards with spiral tokens can be counted. Leave rules.tokens out.")
    return count_boards()


def _show(config: BoardsConfig) -> ShownBoard:
    board = new_board(config.rules, config.seed)
    shown = ShownBoard(
        seed=config.seed,
        token_order=config.rules.tokens,
        id=canonical_id(board),
        terrain=[TERRAIN_NAMES[terrain] for terrain in board.terrain],
        tokens=board.token.tolist(),
        harbours=[label for _, label, _, _ in harbours(board)],
        path=config.free_out_path(PICTURES),
    )
    if path := shown.path:
        from ntuple.report.board_figure import save_board  # Matplotlib is slow to import

        with writing(path) as draft:
            save_board(board, shown.title(), draft)
    return shown


def _print(result: Census | ShownBoard, console: Console) -> None:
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


COMMAND = Command(BoardsConfig, boards, _print)
