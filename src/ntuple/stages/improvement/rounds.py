"""The loop of `improve`: each round plays, trains a candidate from the best leaf, and tests it."""

import json
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import Literal

from ntuple.arena.seeds import parse_seeds
from ntuple.configs.schema import parse
from ntuple.stages.evaluation.evaluate import EvaluateResult, run_evaluation
from ntuple.stages.framework.leaf_source import LeafSource, find_leaf
from ntuple.stages.framework.session import Session
from ntuple.stages.improvement.budget import Budget, Deadline, OutOfTime, Paces, seconds_per_game
from ntuple.stages.improvement.recipe import Recipe
from ntuple.stages.improvement.seed_blocks import MAX_ROUNDS, SeedBlock
from ntuple.stages.learning.selfplay import run_selfplay
from ntuple.statistics.intervals import Interval
from ntuple.store.active import ActiveRun
from ntuple.training.learner import Diverged

JOURNAL_FILE = "journal.json"
# Guesses for the first round, after which both are measured.
_TRAINING_SECONDS = {False: 0.001, True: 0.005}  # for a game and a pass, of tables and of a net
_GAMES_PER_SEAT = 4  # that take as long as a seed of a mirror, with its luck


@dataclass
class Round:
    number: int
    games: int  # that it played
    data: list[str] = field(default_factory=list)  # its selfplay runs
    candidate: str | None = None  # the run of its training, which may not have finished
    gate: str | None = None  # the evaluate run
    seeds: int = 0  # that the gate played
    own_gain: Interval | None = None  # over the best so far; it chose, so it leans to the verdict
    verdict: Literal["passed", "failed", "undecided", "diverged", "out of time"] = "undecided"
    accepted: bool = False


@dataclass
class _Journal:
    """What a stopped run goes on from."""

    rounds: list[Round] = field(default_factory=list)
    sizes: dict[str, int] = field(default_factory=dict)  # of each piece of work, once chosen
    spent: float = 0.0  # of a budget
    paces: Paces | None = None


class Rounds:
    def __init__(
        self, recipe: Recipe, seeds: SeedBlock, budget: Budget, active: ActiveRun, session: Session
    ) -> None:
        self._recipe, self._seeds, self._budget, self._active = recipe, seeds, budget, active
        self._session = session.nested_in(active.id)
        self._timed = replace(self._session, progress=Deadline(session.progress, budget))
        self._journal = _Journal()
        if active.artifacts.intact(JOURNAL_FILE):
            self._journal = parse(_Journal, json.loads(active.artifacts.read_text(JOURNAL_FILE)))
        self.done = self._journal.rounds
        # A round that was begun before goes faster than it would, and so tells nothing of the pace.
        self._taken_up = f"games {len(self.done) + 1}" in self._journal.sizes
        budget.charge(self._journal.spent)
        if budget.limited:
            budget.paces = self._journal.paces or self._first_paces()

    def leaves(self) -> list[str]:
        """Each that has been the best, oldest first."""
        accepted = [each.candidate for each in self.done if each.accepted and each.candidate]
        return [self._recipe.init.reference, *accepted]

    def best(self) -> LeafSource:
        return find_leaf(self._session.store, self.leaves()[-1])

    def __iter__(self) -> Iterator[Round]:
        """Plays each round that is still to come."""
        config = self._recipe.config
        for number in range(len(self.done) + 1, (config.rounds or MAX_ROUNDS) + 1):
            this = Round(number, self._size(f"games {number}", self._games))
            if not this.games:
                return
            try:
                self._play(this)
                self._test(this, self._train(this))
            except Diverged as error:
                self._session.progress.say(str(error))
                this.verdict = "diverged"
            except OutOfTime:
                this.verdict = "out of time"
            self._record(this)
            yield this

    def against_init(self) -> EvaluateResult:
        """A leaf against itself scores exactly 0, which two seeds show as well as any number."""
        gained = len(self.leaves()) > 1
        seeds = self._seeds.final(self._size("final", self._budget.final_seeds) if gained else 2)
        comparison = self._recipe.comparison(self.best(), self._recipe.init)
        return run_evaluation(comparison, seeds, self._session)

    def _play(self, this: Round) -> None:
        recipe, started, reused = self._recipe, time.monotonic(), False
        pool = recipe.pool(self.leaves()[:-1]), recipe.config.pool_share
        streams = self._seeds.streams(this.number)
        for kind, stream in zip(recipe.game_kinds(self.best()), streams, strict=False):
            games, name = max(round(this.games * kind.share), 1), f"{kind.name} {this.number}"
            played = run_selfplay(kind.player, kind.rules, games, stream, self._timed, name, *pool)
            this.data.append(played.run)
            reused |= played.reused
        self._measure("playing", started, this.games, reused)

    def _train(self, this: Round) -> LeafSource:
        recipe, started, window = self._recipe, time.monotonic(), [*self._earlier_window(), this]
        # The noise in the weights goes with the step, and more games leave time for smaller ones.
        scale = min(recipe.config.window / len(window), 1) ** 0.5
        scale /= 2 ** sum(each.verdict == "diverged" for each in self.done)
        data = [run for each in window for run in each.data]
        seed = self._seeds.streams(this.number)[0]
        trained = recipe.train(data, self.best(), seed, scale, self._timed, _candidate_name(this))
        this.candidate = trained.run
        self._measure("training", started, self._learned_from(window), trained.reused)
        return find_leaf(self._session.store, trained.run)

    def _test(self, this: Round, candidate: LeafSource) -> None:
        wanted = self._recipe.config.gate.seeds
        most = self._size(f"gate {this.number}", lambda: self._budget.gate_seeds(wanted))
        comparison = self._recipe.comparison(candidate, self.best(), gate=True)
        started = time.monotonic()
        gate = run_evaluation(comparison, self._seeds.gate(this.number, most), self._timed)
        assert gate.sprt
        this.gate, this.seeds, this.own_gain = gate.run, len(parse_seeds(gate.seeds)), gate.own_gain
        this.verdict, this.accepted = gate.sprt.verdict, gate.sprt.verdict == "passed"
        self._measure("testing", started, this.seeds, gate.reused)

    def _earlier_window(self) -> list[Round]:
        """The finished rounds whose games the next candidate learns from too."""
        window = self._recipe.window(sum(not each.accepted for each in self.done))
        return self.done[::-1][: window - 1][::-1]

    def _learned_from(self, window: list[Round]) -> int:
        given = sum(result["games"] for result in self._recipe.given.values())
        return given + sum(each.games for each in window)

    def _games(self) -> int:
        if self.done and self.done[-1].verdict == "out of time":
            return 0
        config, in_window = self._recipe.config, self._learned_from(self._earlier_window())
        previous = self.done[-1].games if self.done else 0
        return self._budget.round_games(config.games, in_window, config.gate.seeds, previous)

    def _record(self, this: Round) -> None:
        """In the lineage, in the metrics and last in the journal, so that a stop skips neither."""
        active, roles = self._active, dict.fromkeys(this.data, "data")
        if this.gate:
            roles[this.gate] = "gate"
        else:
            *_, stopped = (run for run in self._session.store.runs() if run.parent == active.id)
            roles[stopped.id] = "stopped"
            if stopped.name == _candidate_name(this):
                this.candidate = stopped.id
        if this.candidate:
            roles[this.candidate] = "accepted" if this.accepted else "rejected"
        for run, role in roles.items():
            active.add_input(run, role)
        gain = {"own_gain": this.own_gain.mean} if this.own_gain else {}
        active.log_metrics({"games": this.games, "accepted": this.accepted, **gain}, this.number)
        active.flush()
        self.done.append(this)
        self._taken_up = False
        self._save()

    def _size(self, name: str, choose: Callable[[], int]) -> int:
        """The clock has a say only once, so that resuming finds the stages that were begun."""
        if name not in self._journal.sizes:
            self._journal.sizes[name] = choose()
            self._save()
        return self._journal.sizes[name]

    def _save(self) -> None:
        if self._budget.limited:
            self._journal.spent, self._journal.paces = self._budget.spent(), self._budget.paces
        self._active.artifacts.write_text(JOURNAL_FILE, json.dumps(asdict(self._journal), indent=1))

    def _measure(self, pace: str, started: float, amount: int, reused: bool) -> None:
        if not (reused or self._taken_up):
            setattr(self._budget.paces, pace, (time.monotonic() - started) / amount)
        self._save()

    def _first_paces(self) -> Paces:
        recipe, executor = self._recipe, self._session.executor
        playing = sum(
            kind.share * seconds_per_game(kind.player.player, kind.rules, executor)
            for kind in recipe.game_kinds(recipe.init)
        )
        config, tested = recipe.config, recipe.comparison(recipe.init, recipe.init).pairing
        passes = config.passes if config.neural else len(config.steps)
        testing = seconds_per_game(tested.arm, tested.rules, executor) * tested.rules.players
        return Paces(playing, _TRAINING_SECONDS[config.neural] * passes, testing * _GAMES_PER_SEAT)


def _candidate_name(this: Round) -> str:
    return f"candidate {this.number}"
