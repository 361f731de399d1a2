"""Run a protocol under one or more leaves, and give the verdicts that follow from its rules."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import product
from typing import Any

import pandas as pd
from pydantic import Field

from ntuple.arena.seeds import format_seeds, parse_seeds
from ntuple.configs.schema import Config, Depth, OneOrMore, Reference
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.report.comparisons import show_study
from ntuple.sources.leaves import LeafSource, find_leaf
from ntuple.sources.players import PlayerSource, find_lineup, search_player
from ntuple.stages.evaluation.comparison import Comparison, EvaluateConfig, between
from ntuple.stages.evaluation.evaluate import EvaluateResult, Series
from ntuple.stages.evaluation.pooling import Pool, pool, stale_seeds
from ntuple.stages.framework.command import Command, from_json
from ntuple.stages.framework.job import Job
from ntuple.stages.framework.lifecycle import run_stage
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session
from ntuple.stages.study.findings import (
    Agreement,
    Difference,
    Measured,
    StudyContrast,
    StudyRow,
    findings,
)
from ntuple.stages.study.protocol import Protocol, Round
from ntuple.stages.study.verdicts import Cell
from ntuple.statistics.estimates import seeds_needed
from ntuple.store.active import flatten
from ntuple.store.record import Run, Tag

PROTOCOL_FILE = "protocol.yaml"


class StudyConfig(Config):
    protocol: Protocol
    leaf: OneOrMore[Reference] | None
    depth: Depth
    rules: Rules
    search: dict[str, Any] = Field(default_factory=dict)


@dataclass(frozen=True)
class StudyResult(StageResult):
    protocol: str
    protocol_sha256: str
    rows: list[StudyRow]
    agreement: list[Agreement]  # empty under one leaf
    warnings: list[str]
    # Earlier releases stored none of these.
    differences: list[Difference] = field(default_factory=list)
    contrasts: list[StudyContrast] = field(default_factory=list)
    corrected: bool = False  # "adopt" and "harmful" hold for the whole study

    def frame(self) -> pd.DataFrame:
        """One row for each leaf, arm and lineup."""
        return pd.DataFrame([flatten(asdict(row)) for row in self.rows])


def study(config: StudyConfig, session: Session) -> StudyResult:
    store, written = session.store, config.protocol.lineups
    lineups = {name: find_lineup(each, store, config.rules)[0] for name, each in written.items()}
    protocol = config.protocol.model_copy(update={"lineups": lineups})
    config = config.model_copy(update={"protocol": protocol})
    protocol.check()
    names = config.leaf or protocol.leaf or ["default"]
    sources = [find_leaf(store, name, config.rules) for name in names]
    if len({source.leaf.sha256 for source in sources}) < len(sources):
        raise UserError("leaf= names one leaf twice. Name each once.")
    players = [
        search_player(source, config.depth, protocol.search | config.search) for source in sources
    ]
    for player, arms, lineup in product(players, protocol.candidates(), protocol.lineups):
        Comparison(_evaluation(config, player, arms, lineup, "0"), store)  # checked before any game

    def work(job: Job) -> dict[str, Any]:
        job.artifacts.write_text(PROTOCOL_FILE, protocol.text())
        session.progress.say(f"Protocol {protocol.name} is stored, with sha256 {protocol.sha256()}")
        trials = [
            _Trial(config, _name_among(sources, source), player, job)
            for source, player in zip(sources, players, strict=True)
        ]
        found = findings(protocol, dict(cell for trial in trials for cell in trial.run()))
        return {
            "protocol": protocol.name,
            "protocol_sha256": protocol.sha256(),
            **found,
            "warnings": [warning for trial in trials for warning in trial.warnings],
        }

    references = [source.reference for source in sources]
    pinned = config.model_copy(update={"leaf": references, "search": players[0].search})
    tags, roles = {Tag.PROTOCOL: protocol.sha256()}, {"protocol": "leaf"}
    plan = Plan("study", f"study {protocol.name}", pinned, roles, tags=tags)
    return run_stage(session, plan, work).result(StudyResult)


def _name_among(sources: Sequence[LeafSource], source: LeafSource) -> str:
    """A name that has moved, such as `default`, may stand there for two leaves."""
    alone = sum(each.name == source.name for each in sources) == 1
    return source.name if alone else source.reference


def _evaluation(
    config: StudyConfig, player: PlayerSource, arms: Sequence[str], lineup: str, seeds: str
) -> EvaluateConfig:
    protocol = config.protocol
    chosen = {name: protocol.arms[name] for name in arms}
    return between(player, player, config.rules, seeds, lineup=protocol.lineups[lineup], arm=chosen)


class _Trial:
    """The protocol under one leaf."""

    def __init__(self, config: StudyConfig, leaf: str, player: PlayerSource, job: Job) -> None:
        self._config, self._leaf, self._player = config, leaf, player
        self._session, self._series = job.session, Series(job)
        self._counted: dict[tuple[tuple[str, ...], str], list[Run]] = defaultdict(list)
        self.warnings: list[str] = []

    def run(self) -> list[tuple[Cell, Measured]]:
        protocol, extended = self._config.protocol, []
        for round_ in protocol.stages:
            for lineup in protocol.lineups_of(round_):
                for arm, seeds in self._seeds_by_arm(round_, lineup).items():
                    self._count([arm], lineup, seeds, round_.name, round_.confirms)
        if rule := protocol.extension:
            so_far = {arm: self._pool([arm], rule.lineup).figures() for arm in protocol.arms}
            extended = [arm for arm, found in so_far.items() if rule.takes(found.effect)]
            for lineup in protocol.lineups:
                for arm in extended:
                    self._count([arm], lineup, rule.seeds, "extension", True)
        played = [[arm] for arm in protocol.arms]
        if protocol.combination and len(extended) > 1:
            played.append(extended)
            for lineup in protocol.lineups:
                self._count(extended, lineup, protocol.combination.seeds, "combination", True)
        nominal = [([arm], rule.lineup) for arm in extended] if rule else []
        cells = product(played, protocol.lineups)
        return [self._measured(*cell, nominal=cell in nominal) for cell in cells]

    def _seeds_by_arm(self, round_: Round, lineup: str) -> dict[str, str]:
        """The arm with the most seeds comes first, since the others borrow its baseline games."""
        seeds, arms = parse_seeds(round_.seeds), self._config.protocol.arms
        if round_.size is None:
            return dict.fromkeys(arms, round_.seeds)
        sizes = {}
        for arm in arms:
            pilot = self._play([arm], lineup, round_.size.pilot, "pilot").games_frame()
            sizes[arm] = max(seeds_needed(pilot, round_.size.half_width), pilot["seed"].nunique())
            if sizes[arm] > len(seeds):
                self._warn(
                    f"{arm} in {lineup} needs {sizes[arm]:,} seeds for +-{round_.size.half_width}, "
                    f"and stage {round_.name} has {len(seeds):,}."
                )
        largest_first = sorted(arms, key=lambda arm: -sizes[arm])
        return {arm: format_seeds(seeds[: sizes[arm]]) for arm in largest_first}

    def _play(self, arms: Sequence[str], lineup: str, seeds: str, role: str) -> EvaluateResult:
        self._session.progress.say(f"{role}: {'+'.join(arms)} in {lineup}, seeds {seeds}")
        evaluation = _evaluation(self._config, self._player, arms, lineup, seeds)
        return self._series.evaluate(evaluation, role)

    def _count(self, arms: Sequence[str], lineup: str, seeds: str, role: str, fresh: bool) -> None:
        store, result = self._session.store, self._play(arms, lineup, seeds, role)
        run = store.finished(result.run)
        self._counted[tuple(arms), lineup].append(run)
        if fresh and run.parent != self._session.parent:
            self._warn(f"Seeds {seeds} are not fresh for {result.arm}: run {run.id} is reused.")
        elif fresh and (warning := stale_seeds(run, store.of_stage("evaluate"))):
            self._warn(warning)

    def _warn(self, warning: str) -> None:
        self.warnings.append(warning)
        self._session.progress.say(warning)

    def _pool(self, arms: Sequence[str], lineup: str) -> Pool:
        return pool(self._session, self._counted[tuple(arms), lineup])

    def _measured(self, arms: Sequence[str], lineup: str, nominal: bool) -> tuple[Cell, Measured]:
        evaluation = _evaluation(self._config, self._player, arms, lineup, "0")
        comparison = Comparison(evaluation, self._session.store)
        measured = Measured(self._pool(arms, lineup), comparison.setup["control"], nominal)
        return Cell(self._leaf, comparison.name, lineup), measured


COMMAND = Command(StudyConfig, study, from_json(show_study))
