"""Rate leaves and players on one scale."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import Console

from ntuple.arena.duels import seat_cost, seatings
from ntuple.arena.seeds import evaluation_seeds, format_seeds, parse_seeds
from ntuple.configs.schema import Reference, Seeds
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.report.ladder import show_ladder
from ntuple.report.ladder_figure import ladder_picture
from ntuple.sources.leaves import find_leaf
from ntuple.sources.players import PlayerFile, PlayerKeys, PlayerSource, leaf_of
from ntuple.stages.evaluation.round_robin import RoundRobin
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.job import Job
from ntuple.stages.framework.lifecycle import run_stage
from ntuple.stages.framework.outputs import PICTURES, OutKeys
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session
from ntuple.statistics.standings import DuelRow, Standing, add_groups, standings
from ntuple.store.active import flatten
from ntuple.store.record import Run, Tag
from ntuple.store.store import Store

_COST_SEEDS = 8


class LadderConfig(PlayerKeys, OutKeys):
    leaf: None = None
    # A run stores each leaf as it was given, with the reference that finds it again.
    leaves: list[Reference] | dict[str, Reference]
    entrants: dict[str, PlayerFile]
    rules: Rules
    seeds: Seeds
    anchor: Reference | None


@dataclass(frozen=True)
class LadderRow(Standing):
    leaf: str  # as it was given; `name` is `player=NAME` where a leaf has a player's name too
    evaluations_per_game: float  # of the leaf, by one seat among copies of itself
    cpu_seconds_per_game: float  # of that seat, which does not repeat exactly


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
    store, out = session.store, config.out_path(PICTURES)
    seeds = parse_seeds(config.seeds)
    if len(seeds) < 2:
        raise UserError("A ladder needs at least two seeds for its intervals.")
    entrants, stored = _find_entrants(config, store)
    names, players = [each.name for each in entrants], [each.source.player for each in entrants]
    if config.anchor not in (None, *names):
        raise UserError(f"anchor={config.anchor} is no entrant. Choose from: {', '.join(names)}.")
    robin = RoundRobin(config.rules, players, evaluation_seeds(seeds))

    def work(job: Job) -> dict[str, Any]:
        winners = robin.play(job)
        ranked, duels = standings(names, winners, seatings(config.rules.players), config.anchor)
        order = [names.index(row.name) for row in ranked]
        evaluations, seconds = zip(*job.session.executor.map(_cost, robin, order), strict=True)
        job.run.set_tag(Tag.TIMING, json.dumps([round(each, 7) for each in seconds]))
        result = {
            "rows": [
                {"leaf": entrants[i].given, **asdict(row), "evaluations_per_game": count}
                for i, row, count in zip(order, ranked, evaluations, strict=True)
            ],
            "duels": [asdict(duel) for duel in duels],
            "seeds": format_seeds(seeds),
            "anchor": config.anchor,
        }
        for place, row in enumerate(ranked, 1):
            if row.rating.mean is not None:
                job.run.log_metrics(flatten({"rating": asdict(row.rating)}), place)
        for kind in ("png", "svg"):
            job.artifacts.write_bytes(f"ladder.{kind}", ladder_picture(result, kind))
        return result

    plot = f"ladder{out.suffix.lower()}" if out else "ladder.png"
    roles, copies = dict.fromkeys(("leaves", "entrants"), "entrant"), {out: plot} if out else {}
    plan = Plan("ladder", f"ladder of {len(names)}", stored, roles, copies=copies)
    done = run_stage(session, plan, work)
    return done.result(LadderResult, **stored_ladder(store, done.run), plot=done.path(plot))


def stored_ladder(store: Store, run: Run) -> dict[str, Any]:
    result = store.result(run)
    if "group" not in result["rows"][0]:
        add_groups(result)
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
    for given, reference in sorted(leaves.items()):
        source = config.find_player(store, config.rules, find_leaf(store, reference, config.rules))
        if source.leaf is None:
            raise UserError(f"player={source.name} cannot play a leaf. Name it in entrants=[...].")
        entrants.append(_Entrant(given, given, source))
        references[given], player = source.reference, source.as_file()
        player = player.model_copy(update={"leaf": None})
    for given, file in sorted(config.entrants.items()):
        depth = config.depth or file.depth or config.default_depth
        source = PlayerSource.of(file, leaf_of(file, store, config.rules), depth, file.search)
        entrants.append(_Entrant(given, f"player={given}" if given in leaves else given, source))
        files[given] = source.as_file()
    entrants.sort(key=lambda each: (each.source.player.identity(), each.name))
    found = {"leaves": references, "entrants": files, "player": player, "search": {}, "depth": None}
    return entrants, config.model_copy(update=found)


def _cost(robin: RoundRobin, entrant: int) -> tuple[float, float]:
    return seat_cost(robin.rules, robin.players[entrant], robin.seeds[:_COST_SEEDS])


def _show(result: LadderResult, console: Console) -> None:
    show_ladder(asdict(result), console)
    console.print(f"plot  {result.plot}\nrun   {result.run}")


COMMAND = Command(LadderConfig, ladder, _show)
