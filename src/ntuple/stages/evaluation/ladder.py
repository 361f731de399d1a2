"""Rate leaves and players on one scale."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rich.console import Console

from ntuple.arena.duels import play_duel, seatings
from ntuple.arena.seeds import evaluation_seeds, format_seeds, parse_seeds
from ntuple.configs.schema import Reference, Seeds, parse
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.report.ladder import save_ladder, show_ladder
from ntuple.stages.evaluation.round_robin import Pair, RoundRobin
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.leaf_source import find_leaf
from ntuple.stages.framework.lifecycle import Plan, StageResult, run_stage
from ntuple.stages.framework.outputs import picture_path, writing
from ntuple.stages.framework.player_source import PlayerFile, PlayerKeys, PlayerSource, leaf_of
from ntuple.stages.framework.session import Session
from ntuple.statistics.intervals import Interval
from ntuple.statistics.ratings import counted_wins, rate, ratings_digest
from ntuple.store.active import ActiveRun, flatten
from ntuple.store.record import Run, Tag
from ntuple.store.store import Store

PLOT_FILE = "ladder.png"
_COST_SEEDS = 8


class LadderConfig(PlayerKeys):
    leaf: None = None
    # A run stores each leaf as it was given, with the reference that finds it again.
    leaves: list[Reference] | dict[str, Reference]
    entrants: dict[str, PlayerFile]
    rules: Rules
    seeds: Seeds
    anchor: Reference | None
    out: Reference | None = None
    overwrite: bool = False


@dataclass(frozen=True)
class LadderRow:
    leaf: str  # the leaf or the player, as it was given
    name: str  # the same, but `player=NAME` where a leaf has that name too
    rating: Interval  # in Elo points
    not_separated_from: list[str]  # those whose order with this one is not established
    games: int
    wins: int
    evaluations_per_game: float  # of the leaf, by one seat among copies of itself
    cpu_seconds_per_game: float  # of that seat, which does not repeat exactly


@dataclass(frozen=True)
class DuelRow:
    names: list[str]
    wins: list[int]


@dataclass(frozen=True)
class LadderResult(StageResult):
    rows: list[LadderRow]  # the best first
    duels: list[DuelRow]
    seeds: str
    anchor: str | None
    plot: Path

    def frame(self) -> pd.DataFrame:
        """One row for each entrant."""
        return pd.DataFrame([flatten(asdict(row)) for row in self.rows])


@dataclass(frozen=True)
class _Entrant:
    given: str
    name: str
    source: PlayerSource


def ladder(config: LadderConfig, session: Session) -> LadderResult:
    store, out = session.store, picture_path(config.out, config.overwrite)
    seeds = parse_seeds(config.seeds)
    if len(seeds) < 2:
        raise UserError("A ladder needs at least two seeds for its intervals.")
    entrants, stored = _find_entrants(config, store)
    names, players = [each.name for each in entrants], [each.source.player for each in entrants]
    if config.anchor not in (None, *names):
        raise UserError(f"anchor={config.anchor} is no entrant. Choose from: {', '.join(names)}.")
    for player in players:
        player.check_rules(config.rules)
    robin = RoundRobin(config.rules, players, evaluation_seeds(seeds))

    def work(active: ActiveRun) -> dict[str, Any]:
        rows, duels = _standings(entrants, robin.play(active, session), config)
        costs = dict(zip(names, session.executor.map(_cost, robin, range(len(names))), strict=True))
        for row in rows:
            row["evaluations_per_game"] = costs[row["name"]][0]
        seconds = [round(costs[row["name"]][1], 7) for row in rows]
        active.set_tag(Tag.TIMING, json.dumps(seconds))
        result = {
            "rows": rows,
            "duels": duels,
            "seeds": format_seeds(seeds),
            "anchor": config.anchor,
        }
        for place, row in enumerate(rows, 1):
            active.log_metrics(flatten({"rating": row["rating"]}), place)
        with active.artifacts.writing(PLOT_FILE) as draft:
            save_ladder(result, draft)
        return result

    inputs = {run: "entrant" for each in entrants for run in each.source.as_input("")}
    contents = {"players": repr([each.identity() for each in players]), "method": ratings_digest()}
    plan = Plan("ladder", f"ladder of {len(names)}", stored, inputs, contents)
    run, reused = run_stage(session, plan, work)
    result = stored_ladder(store, run)
    if out:
        with writing(out) as draft:
            save_ladder(result, draft)
    plot = out or store.artifacts(run).path(PLOT_FILE)
    located = {"run": run.id, "stage": run.stage, "reused": reused, "plot": plot}
    return parse(LadderResult, result | located)


def stored_ladder(store: Store, run: Run) -> dict[str, Any]:
    result = store.result(run)
    for row, seconds in zip(result["rows"], json.loads(run.tags[Tag.TIMING]), strict=True):
        row["cpu_seconds_per_game"] = seconds
    return result


def _find_entrants(config: LadderConfig, store: Store) -> tuple[list[_Entrant], LadderConfig]:
    """In an order that does not depend on how they were typed, and the config for the run."""
    leaves = config.leaves
    if isinstance(leaves, list):
        if twice := [leaf for leaf in leaves if leaves.count(leaf) > 1]:
            raise UserError(f"leaves= names {twice[0]} twice.")
        leaves = {leaf: leaf for leaf in leaves}
    if len(leaves) + len(config.entrants) < 2:
        raise UserError(
            "A ladder needs at least two entrants, as in leaves=[hand,default] entrants=[v1,fast]."
        )
    entrants, references, files = [], {}, {}
    player = None
    for given, reference in leaves.items():
        source = config.find_player(store, config.rules, find_leaf(store, reference, config.rules))
        if source.leaf is None:
            raise UserError(f"player={source.name} cannot play a leaf. Name it in entrants=[...].")
        entrants.append(_Entrant(given, given, source))
        references[given], player = source.reference, source.as_file()
        player = player.model_copy(update={"leaf": None})
    for given, file in config.entrants.items():
        depth = config.depth or file.depth or config.default_depth
        source = PlayerSource.of(file, leaf_of(file, store, config.rules), depth, file.search)
        entrants.append(_Entrant(given, f"player={given}" if given in leaves else given, source))
        files[given] = source.as_file()
    entrants.sort(key=lambda each: (each.source.player.identity(), each.name))
    found = {"leaves": references, "entrants": files, "player": player}
    spent: dict[str, Any] = {"search": {}, "depth": None, "out": None, "overwrite": False}
    return entrants, config.model_copy(update=found | spent)


def _standings(
    entrants: Sequence[_Entrant], winners: Mapping[Pair, np.ndarray], config: LadderConfig
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The entrants, the best first, and how each duel went."""
    names, seating = [each.name for each in entrants], seatings(config.rules.players)
    seeds = len(winners[0, 1])
    counted, wins = np.zeros((seeds, len(names), len(names))), np.zeros((len(names),) * 2, int)
    for (i, j), seats in winners.items():
        counted[:, i, j], counted[:, j, i] = counted_wins(seats, seating).T
        sides = seating[np.arange(len(seating)), seats][seats >= 0]
        wins[i, j], wins[j, i] = np.bincount(sides, minlength=2)
    ratings = rate(counted)
    intervals = ratings.intervals(names.index(config.anchor) if config.anchor else None)
    established = ratings.established()
    order = sorted(range(len(names)), key=lambda i: (-round(intervals[i].mean, 3), names[i]))
    rows = [
        {
            "leaf": entrants[i].given,
            "name": names[i],
            "rating": asdict(intervals[i]),
            "not_separated_from": [names[j] for j in order if j != i and not established[i, j]],
            "games": len(seating) * seeds * (len(names) - 1),
            "wins": int(wins[i].sum()),
        }
        for i in order
    ]
    duels = [
        {"names": [names[i], names[j]], "wins": [int(wins[i, j]), int(wins[j, i])]}
        for place, i in enumerate(order, 1)
        for j in order[place:]
    ]
    return rows, duels


def _cost(robin: RoundRobin, entrant: int) -> tuple[float, float]:
    """The leaf evaluations and CPU time of one seat in one game, among copies of itself."""
    seeds = robin.seeds[:_COST_SEEDS]
    duel = play_duel(robin.rules, [robin.players[entrant]], seeds)
    seats = duel.winners.size * robin.rules.players
    return float(duel.evaluations.sum() / seats), duel.cpu_seconds / seats


def _show(result: LadderResult, console: Console) -> None:
    show_ladder(asdict(result), console)
    console.print(f"plot  {result.plot}\nrun   {result.run}")


COMMAND = Command(LadderConfig, ladder, _show)
