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
from ntuple.sources.leaves import find_leaf
from ntuple.sources.players import PlayerSource, find_lineup, search_player
from ntuple.stages.evaluation.comparison import Comparison, EvaluateConfig, between
from ntuple.stages.evaluation.evaluate import EvaluateResult, Series
from ntuple.stages.evaluation.pooling import Pooled, pool, stale_seeds
from ntuple.stages.framework.command import Command, from_json
from ntuple.stages.framework.job import Job
from ntuple.stages.framework.lifecycle import run_stage
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session
from ntuple.stages.study.across_leaves import (
    Agreement,
    Difference,
    StudyRow,
    agreement,
    differences,
)
from ntuple.stages.study.protocol import Protocol, Round
from ntuple.statistics.estimates import seeds_needed
from ntuple.statistics.intervals import holm
from ntuple.store.active import flatten
from ntuple.store.record import Tag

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
    differences: list[Difference] = field(default_factory=list)  # the first release stored none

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
    together = [list(protocol.arms)] if protocol.combination else []
    each_arm = [[name] for name in protocol.arms] + together
    for player, arms, lineup in product(players, each_arm, protocol.lineups):
        Comparison(_evaluation(config, player, arms, lineup, "0"), store)  # checked before any game

    def work(job: Job) -> dict[str, Any]:
        job.artifacts.write_text(PROTOCOL_FILE, protocol.text())
        session.progress.say(f"Protocol {protocol.name} is stored, with sha256 {protocol.sha256()}")
        trials = [
            _Trial(config, source.name, player, job)
            for source, player in zip(sources, players, strict=True)
        ]
        rows = [row for trial in trials for row in trial.run()]
        return {
            "protocol": protocol.name,
            "protocol_sha256": protocol.sha256(),
            "rows": [asdict(row) for row in rows],
            "agreement": [asdict(each) for each in agreement(rows, len(sources))],
            "differences": [asdict(each) for each in differences(rows, store)],
            "warnings": [warning for trial in trials for warning in trial.warnings],
        }

    references = [source.reference for source in sources]
    pinned = config.model_copy(update={"leaf": references, "search": players[0].search})
    tags, roles = {Tag.PROTOCOL: protocol.sha256()}, {"protocol": "leaf"}
    plan = Plan("study", f"study {protocol.name}", pinned, roles, tags=tags)
    return run_stage(session, plan, work).result(StudyResult)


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
        self._counted: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self.warnings: list[str] = []

    def run(self) -> list[StudyRow]:
        protocol, extended = self._config.protocol, []
        for round_ in protocol.stages:
            for lineup in protocol.lineups_of(round_):
                for arm, seeds in self._seeds_by_arm(round_, lineup).items():
                    self._count([arm], lineup, seeds, round_.name, round_.confirms)
        if rule := protocol.extension:
            extended = [a for a in protocol.arms if rule.takes(self._pool(a, rule.lineup).effect)]
            for lineup in protocol.lineups:
                for arm in extended:
                    self._count([arm], lineup, rule.seeds, "extension", True)
        if protocol.combination and len(extended) > 1:
            for lineup in protocol.lineups:
                self._count(extended, lineup, protocol.combination.seeds, "combination", True)
        return self._rows({(arm, rule.lineup) for arm in extended} if rule else set())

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
        self._counted[result.arm][lineup].append(result.run)
        run = store.finished(result.run)
        if fresh and run.parent != self._session.parent:
            self._warn(f"Seeds {seeds} are not fresh for {result.arm}: run {run.id} is reused.")
        elif fresh and (warning := stale_seeds(run, store.of_stage("evaluate"))):
            self._warn(warning)

    def _warn(self, warning: str) -> None:
        self.warnings.append(warning)
        self._session.progress.say(warning)

    def _pool(self, arm: str, lineup: str) -> Pooled:
        store = self._session.store
        return pool(self._session, [store.finished(run) for run in self._counted[arm][lineup]])

    def _rows(self, nominal: set[tuple[str, str]]) -> list[StudyRow]:
        protocol = self._config.protocol
        arms = list(dict.fromkeys([*protocol.arms, *self._counted]))
        pooled = {arm: {name: self._pool(arm, name) for name in protocol.lineups} for arm in arms}
        corrected = {
            lineup: holm([pooled[arm][lineup].p_value or 0.0 for arm in arms])
            for lineup in protocol.lineups
        }
        rows = []
        for index, (arm, found) in enumerate(pooled.items()):
            results = {lineup: (each.effect, each.cost_ratio) for lineup, each in found.items()}
            for lineup, verdict in protocol.adoption.verdicts(results).items():
                row = StudyRow(
                    **{**vars(found[lineup]), "lineup": lineup},
                    leaf=self._leaf,
                    verdict=verdict,
                    p_holm=corrected[lineup][index],
                    nominal=(arm, lineup) in nominal,
                )
                rows.append(row)
        return rows


COMMAND = Command(StudyConfig, study, from_json(show_study))
