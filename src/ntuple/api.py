"""The commands as functions. A keyword is a config key, with the same default.

Nested keys are given as dictionaries: `selfplay(games=100, rules={"trading": False})`. Every
function also takes `config_dir`, a folder of your own configs, and `quiet`, which hides progress.
"""

import operator
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np

from ntuple.arena.stepping import Game, stored_game
from ntuple.cli.command import split
from ntuple.configs.commands import load_command
from ntuple.configs.composition import compose
from ntuple.configs.overrides import quote
from ntuple.configs.schema import Config, Depth, Reference, override
from ntuple.game.named_actions import Action as Action
from ntuple.game.rules import Rules, check_range
from ntuple.leaves.interface import Leaf
from ntuple.players.search.player import Search
from ntuple.stages.browse.catalogue import LineageResult, PromoteResult, RunsResult
from ntuple.stages.browse.game_log import find_game
from ntuple.stages.browse.report import ReportResult
from ntuple.stages.evaluation.compare import CompareResult
from ntuple.stages.evaluation.evaluate import EvaluateResult
from ntuple.stages.evaluation.power import PowerResult
from ntuple.stages.framework.arms import Arms, armed_search, search_settings
from ntuple.stages.framework.leaf_source import find_leaf
from ntuple.stages.framework.lifecycle import StageResult
from ntuple.stages.framework.session import Session
from ntuple.stages.learning.export import ExportResult
from ntuple.stages.learning.neural import NeuralResult
from ntuple.stages.learning.pipeline import PipelineResult
from ntuple.stages.learning.selfplay import SelfplayResult
from ntuple.stages.learning.train import TrainResult
from ntuple.stages.study.study import StudyResult
from ntuple.store.store import Store

_Path = str | os.PathLike[str]
_MAX_SEED = 2**63 - 1


def run(**keys: Any) -> PipelineResult:
    """Train tables over generations of self-play, then compare the arms."""
    return cast(PipelineResult, _call("run", **keys))


def selfplay(**keys: Any) -> SelfplayResult:
    """Play and store training games."""
    return cast(SelfplayResult, _call("selfplay", **keys))


def train(data: str | Sequence[str], **keys: Any) -> TrainResult:
    """Fit n-tuple tables to the games of one or several selfplay runs."""
    return cast(TrainResult, _call("train", data=data, **keys))


def neural(data: str | Sequence[str], **keys: Any) -> NeuralResult:
    """Fit a small net to the games of selfplay runs, alone or on top of tables."""
    return cast(NeuralResult, _call("neural", data=data, **keys))


def evaluate(**keys: Any) -> EvaluateResult:
    """Measure an arm against its control in swapped pairs."""
    return cast(EvaluateResult, _call("evaluate", **keys))


def study(protocol: str, **keys: Any) -> StudyResult:
    """Run a protocol, and give its verdicts."""
    return cast(StudyResult, _call("study", protocol=protocol, **keys))


def write_report(run: str, out: _Path | None = None, **keys: Any) -> ReportResult:
    """The command `report`, whose own name is that of a package here."""
    return cast(ReportResult, _call("report", run=run, out=out, **keys))


def power(run: str, **keys: Any) -> PowerResult:
    """How many seeds a wanted interval takes, by a pilot evaluation."""
    return cast(PowerResult, _call("power", run=run, **keys))


def compare(runs: Sequence[str], **keys: Any) -> CompareResult:
    """The results of finished runs, and how their configs differ."""
    return cast(CompareResult, _call("compare", runs=runs, **keys))


def runs(**keys: Any) -> RunsResult:
    """The runs in the store, oldest first."""
    return cast(RunsResult, _call("runs", **keys))


def lineage(run: str, **keys: Any) -> LineageResult:
    """A run with its ancestors and descendants."""
    return cast(LineageResult, _call("lineage", run=run, **keys))


def resume(run: str, **keys: Any) -> StageResult:
    """Continue a stopped run. Returns what its stage returns."""
    return cast(StageResult, _call("resume", run=run, **keys))


def promote(run: str, alias: str, **keys: Any) -> PromoteResult:
    """Give a run an alias."""
    return cast(PromoteResult, _call("promote", run=run, alias=alias, **keys))


def export(run: str, out: _Path, **keys: Any) -> ExportResult:
    """Write a run's leaf to a file, with a card beside it."""
    return cast(ExportResult, _call("export", run=run, out=out, **keys))


def load_leaf(leaf: _Path = "default", store: _Path | None = None) -> Leaf:
    """`hand`, `default`, `neural`, a run or a leaf file."""
    location = compose("runs", [])["store"] if store is None else os.fspath(store)
    return find_leaf(Store(location), os.fspath(leaf)).leaf


def new_game(seed: int = 0, rules: Mapping[str, Any] | None = None, **keys: Any) -> Game:
    """The game of a seed, before its first move. The keys are the search's: `conf/_player.yaml`."""
    check_range("seed", seed, 0, _MAX_SEED)
    chosen_rules = override(Rules(), rules or {}, "rules")
    return Game(chosen_rules, _search(**keys)[0], operator.index(seed))


def load_game(data: _Path, game: int = 0, turn: int | None = None, **keys: Any) -> Game:
    """A game of a selfplay run or of a file of games, as `turn` begins or else at its end."""
    player, store = _search(**keys)
    return stored_game(*find_game(store, os.fspath(data), game), turn, player)


def catanatron_player(color: Any, seed: int = 0, **keys: Any) -> Any:
    """The search as a `catanatron.Player`. The keys are those of `new_game`."""
    from ntuple.engines.catanatron.player import CatanatronPlayer

    return CatanatronPlayer(color, _search(**keys)[0], seed)


class _PlayerConfig(Config):
    leaf: Reference
    depth: Depth
    arm: Arms
    search: dict[str, Any]


def _search(*, config_dir: _Path | None = None, **keys: Any) -> tuple[Search, Store]:
    loaded = keys.pop("leaf") if isinstance(keys.get("leaf"), Leaf) else None
    folder = None if config_dir is None else Path(config_dir)
    config, settings = split(_PlayerConfig, compose("_player", list(_overrides(keys)), folder))
    store = Store(settings.store)
    leaf = loaded or find_leaf(store, config.leaf).leaf
    return armed_search(config.arm, leaf, search_settings(config.search, config.depth)), store


def _call(
    name: str, /, *, config_dir: _Path | None = None, quiet: bool = False, **keys: Any
) -> object:
    command = load_command(name)
    folder = None if config_dir is None else Path(config_dir)
    config, settings = command.split(compose(name, list(_overrides(keys)), folder))
    return command.execute(config, Session.open(settings, quiet))


def _overrides(keys: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in keys.items():
        if isinstance(value, Mapping):
            yield from _overrides(value, f"{prefix}{key}.")
        else:
            # A nested key may be one that a preset leaves out. A typo is still refused later.
            yield f"{'++' if prefix else ''}{prefix}{key}={_literal(value)}"


def _literal(value: object) -> str:
    """A Python value in Hydra's grammar."""
    if value is None:
        return "null"
    if isinstance(value, range) and value.step == 1:
        return quote(f"{value.start}-{value.stop - 1}")
    if isinstance(value, str | os.PathLike):
        return quote(os.fspath(value))
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{key}:{_literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, Sequence | np.ndarray):
        return "[" + ",".join(map(_literal, value)) + "]"
    return str(value)
