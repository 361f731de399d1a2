"""Roll out the decisions of stored games, and say what the players gave away."""

import hashlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from ntuple.analysis.review.endings import write_endings
from ntuple.analysis.review.judging import Method, Reviewed, SeatGame, review_seat
from ntuple.analysis.review.table import loss_of, losses_by, numbered, table_of
from ntuple.arena.rollouts.roller import Playing
from ntuple.configs.schema import Depth, Reference
from ntuple.errors import UserError
from ntuple.game.board import blank_board
from ntuple.game.rules import MAX_SEATS, Rules
from ntuple.players.settings import MAX_CHOICES
from ntuple.report.review import review_page, show_review
from ntuple.sources.leaves import find_leaf, usual_leaf
from ntuple.sources.players import PlayerFile, PlayerKeys
from ntuple.stages.browse.stored_games import (
    PERSON,
    StoredGames,
    check_number,
    find_games,
    games_file,
)
from ntuple.stages.framework.command import Command, from_json
from ntuple.stages.framework.job import Block, Job
from ntuple.stages.framework.lifecycle import run_stage
from ntuple.stages.framework.outputs import PAGES, OutKeys
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session
from ntuple.statistics.intervals import Interval
from ntuple.store.artifacts import Artifacts
from ntuple.store.store import Store
from ntuple.store.tables import REVIEW

DECISIONS_FILE = "decisions.parquet"
PAGE_FILE = "review.html"
_PART_FOLDER = "parts"
_CONTROL = "the control"  # as stored games name its seats
_MAX_GAMES, _MAX_ROLLOUTS = 10_000, 10_000
_HOSTS_RULES = ("trading", "face_down_discards", "turn_cap")  # a match's config may have others


class ReviewConfig(OutKeys):
    data: Reference
    game: Annotated[int, Field(ge=0)]
    games: Annotated[int, Field(ge=1, le=_MAX_GAMES)]
    seat: Annotated[int, Field(ge=0, lt=MAX_SEATS)] | Literal["all"] | None
    all_offers: bool
    judge: PlayerFile | None = None
    search: dict[str, Any] = Field(default_factory=dict)
    leaf: Reference | None
    depth: Depth | None
    choices: Annotated[int, Field(ge=1, lt=MAX_CHOICES)]
    rollouts: Annotated[int, Field(ge=2, le=_MAX_ROLLOUTS)]
    checks: Annotated[int, Field(ge=2, le=_MAX_ROLLOUTS)]
    horizon: Annotated[int, Field(ge=1)] | None
    trades: Literal["all", "checks", "none"]
    seed: Annotated[int, Field(ge=0, lt=2**63)]
    shown: Annotated[int, Field(ge=0, le=1000)]


@dataclass(frozen=True)
class _Loss:
    decisions: int
    changed: int  # of those, how many the rollouts would make otherwise
    loss: Interval  # in wins, for a seat's game


@dataclass(frozen=True)
class KindLoss(_Loss):
    kind: str


@dataclass(frozen=True)
class StageLoss(_Loss):
    stage: str


@dataclass(frozen=True)
class ReviewResult(_Loss, StageResult):
    label: str  # of the games
    note: str  # on which games these are
    judge: str
    rules: Rules
    trades_left_out: bool  # the games had player trades, and the checks none after the first turn
    games: int
    seat_games: int  # a game counts once for each seat that was reviewed
    kinds: list[KindLoss]
    stages: list[StageLoss]
    path: Path  # the table, as Parquet
    page: Path  # `out`, or else the page in the store

    def frame(self) -> pd.DataFrame:
        """One row for each choice of each decision."""
        return REVIEW.read(self.path)


def endings_file(game: int) -> str:
    return f"endings/{game:08d}.parquet"


def review(config: ReviewConfig, session: Session) -> ReviewResult:
    store = session.store
    source = find_games(store, config.data)
    check_number(config.game, source.count)
    out = config.out_path(PAGES, f"review-{source.stem}")
    games = _ChosenGames(config, source, store)
    method, pinned, judge = _find_judge(config, games.rules, store)

    def work(job: Job) -> dict[str, Any]:
        artifacts, seats = job.artifacts, dict(islice(games.distinct(), config.games))
        blocks = [
            Block(
                (_part_file(number), endings_file(number)),
                [range(1)] * len(own),
                partial(_store_game, artifacts, number),
                partial(games.seat_games, number),
            )
            for number, own in seats.items()
        ]
        done = job.in_blocks(blocks, review_seat, method, "seats' games")
        table = numbered([REVIEW.read_arrow(artifacts.path(block.files[0])) for block in done])
        with artifacts.writing(DECISIONS_FILE) as draft:
            REVIEW.write(table, draft)
        choices, seat_games = table.to_pandas(), sum(map(len, seats.values()))
        decisions = choices[choices["preferred"]]
        loss = asdict(loss_of(decisions, seat_games))
        counts = {"games": len(seats), "seat_games": seat_games, "decisions": len(decisions)}
        counts["changed"] = int((~decisions["played"]).sum())
        result = {
            **{"label": source.name, "judge": judge, "rules": asdict(games.rules), **counts},
            "note": source.note,
            "trades_left_out": games.rules.trading and config.trades == "none",
            "loss": loss,
            "kinds": losses_by(decisions, "kind", seat_games),
            "stages": losses_by(decisions, "stage", seat_games),
        }
        artifacts.write_bytes(PAGE_FILE, review_page(result, choices, config.shown))
        job.run.log_metrics(counts | {f"loss.{part}": value for part, value in loss.items()})
        return result

    data = source.run or str(games_file(store, config.data))
    plan = Plan(
        "review",
        f"review of {source.name}",
        pinned.model_copy(update={"data": data}),
        scratch=(_PART_FOLDER,),
        copies={out: PAGE_FILE} if out else {},
    )
    done = run_stage(session, plan, work)
    return done.result(ReviewResult, path=done.path(DECISIONS_FILE), page=done.path(PAGE_FILE))


class _ChosenGames:
    def __init__(self, config: ReviewConfig, source: StoredGames, store: Store) -> None:
        self._source, self._first, self._seat = source, config.game, config.seat
        self.rules, run = source.rules, store.finished(source.run) if source.run else None
        self._ours = {"evaluate": _CONTROL, "play": PERSON}.get(run.stage) if run else None
        if isinstance(config.seat, int) and config.seat >= self.rules.players:
            last = self.rules.players - 1
            raise UserError(f"seat is {config.seat}; these games have seats 0 to {last}.")
        if run and run.stage == "match":
            self._ours, shown = store.result(run)["player"], source.game(config.game)[1]
            played_by = {name: shown.game.board[name].item() for name in _HOSTS_RULES}
            self.rules = replace(source.rules, **played_by)
            if shown.witness is not None and config.seat not in (None, shown.witness):
                raise UserError("That engine hides the other seats' cards. Leave seat= out.")

    def distinct(self) -> Iterator[tuple[int, list[int]]]:
        """With their seats. An evaluation stores a game of equal players once for each seat."""
        met = set()
        for number in range(self._first, self._source.count):
            if seat_games := self.seat_games(number):
                digest = hashlib.sha256(seat_games[0].game.moves.tobytes()).digest()
                if digest not in met:
                    met.add(digest)
                    yield number, [each.seat for each in seat_games]

    def seat_games(self, number: int) -> list[SeatGame]:
        shown = self._source.game(number)[1]
        shown.game.board["friendly_to"] = blank_board(self.rules)["friendly_to"]
        return [
            SeatGame(number, seat, player, shown.game)
            for seat, player in enumerate(shown.players)
            if shown.witness in (None, seat) and self._takes(seat, player)
        ]

    def _takes(self, seat: int, player: str) -> bool:
        if self._seat is None:
            return self._ours in (None, player)
        return self._seat in ("all", seat)


def _find_judge(
    config: ReviewConfig, rules: Rules, store: Store
) -> tuple[Method, ReviewConfig, str]:
    """Also the config that the run stores, and what to call the judge."""
    named = config.leaf or (config.judge and config.judge.leaf)
    leaf = find_leaf(store, named, rules) if named else usual_leaf(rules, "neural")
    keys = PlayerKeys(
        player=config.judge, leaf=None, depth=config.depth, search=config.search, default_depth=None
    )
    judge = keys.find_player(store, rules, leaf)
    judge.player.check_rules(rules)
    checking = Playing(rules, judge.player, leaf.leaf, config.horizon, config.trades != "none")
    method = Method(
        checking,
        replace(checking, trading=config.trades == "all"),
        **config.model_dump(include={"choices", "rollouts", "checks", "all_offers", "seed"}),
    )
    pinned = {"judge": judge.as_file(), "search": {}, "leaf": leaf.reference}
    return method, config.model_copy(update=pinned), judge.label


def _part_file(game: int) -> str:
    return f"{_PART_FOLDER}/{game:08d}.parquet"


def _store_game(artifacts: Artifacts, number: int, seats: list[Reviewed]) -> None:
    with artifacts.writing(endings_file(number)) as draft:
        write_endings(np.concatenate([seat.endings for seat in seats]), draft)
    with artifacts.writing(_part_file(number)) as draft:
        REVIEW.write(table_of([row for seat in seats for row in seat.rows]), draft)


COMMAND = Command(ReviewConfig, review, from_json(show_review))
