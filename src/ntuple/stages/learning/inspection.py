"""What a leaf learned, seen in games that it plays against itself. Makes no run."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from ntuple.arena.play import play_games
from ntuple.arena.seeds import split, validation_seeds
from ntuple.configs.schema import Reference
from ntuple.errors import UserError
from ntuple.executors.threads import interruptibly
from ntuple.game.records import Games
from ntuple.game.rules import Rules
from ntuple.leaves.interface import Leaf, LearnedLeaf
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings
from ntuple.report.inspection import show_inspection
from ntuple.report.leaf_figure import save_leaf_figure
from ntuple.sources.leaves import find_leaf
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.compiling import announcing_compiles
from ntuple.stages.framework.outputs import PICTURES, OutKeys, writing
from ntuple.stages.framework.session import Session
from ntuple.training.inspection import Inspection, check_tuples, inspect_leaf

_BATCH_GAMES = 20


class InspectConfig(OutKeys):
    leaf: Reference
    games: Annotated[int, Field(ge=2, le=20_000)]
    trading: bool
    tuples: Annotated[list[list[str]], Field(max_length=24)] | None


def inspect(config: InspectConfig, session: Session) -> Inspection:
    leaf, mapped = find_leaf(session.store, config.leaf).leaf, config.tuples or []
    if not isinstance(leaf, LearnedLeaf):
        raise UserError(f"leaf={config.leaf} has no tables. Name default, a train run or its file.")
    check_tuples(leaf, mapped)
    path = config.free_out_path(PICTURES)
    with announcing_compiles(session):
        games = _play(leaf, replace(leaf.rules, trading=config.trading), config, session)
        found = interruptibly(lambda: inspect_leaf(leaf, games, mapped))
    if path is None:
        return found
    with writing(path) as draft:
        save_leaf_figure(found.calibration, found.heat_maps, draft)
    return replace(found, path=str(path))


def _play(leaf: Leaf, rules: Rules, config: InspectConfig, session: Session) -> Games:
    batches = split(validation_seeds(range(config.games)), _BATCH_GAMES)
    played = []
    with session.progress.task("inspect", config.games, "games") as advance:
        for batch in session.executor.map(_play_batch, (leaf, rules), batches):
            played.append(batch)
            advance(len(batch))
    return Games.concat(played)


def _play_batch(shared: tuple[Leaf, Rules], seeds: range) -> Games:
    leaf, rules = shared
    players = [Search(leaf, SearchSettings(depth=1))] * rules.players
    return play_games(rules, players, seeds)


COMMAND = Command(InspectConfig, inspect, show_inspection)
