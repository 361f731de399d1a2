"""Write a page that steps through stored games."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field
from rich.console import Console

from ntuple.configs.schema import Reference
from ntuple.errors import UserError
from ntuple.report.html import encode, render
from ntuple.report.viewer.entries import game_entry
from ntuple.report.viewer.viewer import Viewer
from ntuple.sources.leaves import LeafSource, find_leaf, usual_leaf
from ntuple.stages.browse.stored_games import StoredGames, check_number, find_games
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.compiling import announcing_compiles
from ntuple.stages.framework.outputs import PAGES, OutKeys, write_file
from ntuple.stages.framework.session import Session
from ntuple.store.store import Store


class ViewConfig(OutKeys):
    data: Reference
    game: Annotated[int, Field(ge=0)]
    shown: Annotated[int, Field(ge=1, le=1000)]
    leaf: Reference | None
    out: Reference


@dataclass(frozen=True)
class ViewResult:
    games: int  # that the data has
    shown: int
    page: Path


def view(config: ViewConfig, session: Session) -> ViewResult:
    source = find_games(session.store, config.data)
    check_number(config.game, source.count)
    out = config.free_out_path(PAGES, f"view-{source.stem}")
    assert out
    numbers = range(source.count)[config.game : config.game + config.shown]
    judge = _judge(config.leaf, source, session.store)
    with announcing_compiles(session):
        entries = [
            game_entry(f"Game {number}{about}", shown, judge.leaf, number)
            for number, (about, shown) in zip(numbers, map(source.game, numbers), strict=True)
        ]
    note = source.note
    if len(numbers) < source.count:
        note += (
            f" This page shows only a selection: games {numbers[0]:,} to {numbers[-1]:,} "
            f"of {source.count:,}. The keys game and shown choose others."
        )
    viewer = Viewer(entries, "game", judge.label)
    page = {"title": f"Games of {source.name}", "run": source.run, "note": note, "viewer": viewer}
    write_file(out, encode(render("view.html", page=page)))
    return ViewResult(source.count, len(entries), out)


def _judge(reference: str | None, source: StoredGames, store: Store) -> LeafSource:
    if reference:
        return find_leaf(store, reference, source.rules)
    try:
        return (
            find_leaf(store, source.leaf, source.rules) if source.leaf else usual_leaf(source.rules)
        )
    except UserError as error:
        raise UserError(f"{error} Name another leaf for the win chances with leaf=.") from error


def _show(result: ViewResult, console: Console) -> None:
    console.print(f"Wrote {result.shown:,} of {result.games:,} games to {result.page}")


COMMAND = Command(ViewConfig, view, _show)
