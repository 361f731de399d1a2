"""The rounds of `improve`: each is fitted to the budget, and its candidate must pass the gate."""

from dataclasses import replace

from ntuple.report.outcomes import signed_interval
from ntuple.sources.leaves import LeafSource, find_leaf
from ntuple.stages.evaluation.comparison import Comparison, EvaluateConfig
from ntuple.stages.framework.fresh_seeds import MAX_ROUNDS
from ntuple.stages.framework.job import Job
from ntuple.stages.improvement.alias import follow_winner
from ntuple.stages.improvement.budget import Budget, Deadline, Paces, seconds_per_game
from ntuple.stages.improvement.config import ImproveConfig
from ntuple.stages.learning.rounds import Lesson, Round, Rounds, Step
from ntuple.stages.learning.selfplay import selfplay_of

# Guesses for the first round, after which both are measured.
_TABLES_SECONDS, _NET_SECONDS = 0.001, 0.005  # of training, for a game and a pass
_GAMES_PER_SEAT = 4  # that take as long as a seed of a mirror, with its luck


class Candidates(Rounds):
    def __init__(self, job: Job, config: ImproveConfig, init: LeafSource, budget: Budget) -> None:
        super().__init__(job, init)
        self._config, self._budget = config, budget
        self.session = replace(job.session, progress=Deadline(job.session.progress, budget))
        budget.start(job.artifacts, lambda: self._first_paces(init))

    def lesson(self, number: int) -> Lesson | None:
        config, store, done = self._config, self.job.store, self.done
        if number > (config.rounds or MAX_ROUNDS) or (done and done[-1].verdict == "out of time"):
            return None
        # A rejection says that a round's games taught too little, so they serve again.
        rejections = sum(not each.accepted for each in done)
        window = min(max(config.window, min(config.window + rejections, config.max_window)), number)
        earlier = [*config.data, *(run for each in done[number - window :] for run in each.data)]
        stored = sum(store.result(store.find(run))["games"] for run in earlier)
        previous = done[-1].games if done else 0
        size = self._budget.round_games(number, config.games, stored, config.gate.seeds, previous)
        if not size:
            return None
        *replaced, best = self.leaves()
        leaf, streams = find_leaf(store, best), self.job.fresh.streams(number)
        pool = {"pool": [*config.pool, *replaced[::-1][: config.pool_past]]}
        games = {
            f"{kind.name} {number}": selfplay_of(
                kind.player,
                rules=kind.rules,
                games=max(round(size * kind.share), 1),
                seed=stream,
                pool_share=config.pool_share,
                **pool,
            )
            for kind, stream in zip(config.game_kinds(store, leaf), streams, strict=False)
        }
        # The noise in the weights goes with the step, and more games leave time for smaller ones.
        factor = min(config.window / window, 1) ** 0.5
        factor /= 2 ** sum(each.verdict == "diverged" for each in done)
        learner = config.learner(leaf, streams[0], self.session).slowed(factor)

        def gate(candidate: LeafSource) -> EvaluateConfig:
            seeds = self.job.fresh.gate(number, self._budget.gate_seeds(number, config.gate.seeds))
            return config.test(candidate, leaf, seeds, gate=True)

        return Lesson(games, earlier, f"candidate {number}", learner, gate)

    def timed(self, step: Step, amount: int, reused: bool) -> None:
        self._budget.measure(step, amount, reused)

    def report(self, this: Round) -> None:
        gain = {"own_gain": this.own_gain.mean} if this.own_gain else {}
        metrics = {"games": this.games, "accepted": this.accepted, **gain}
        self.job.run.log_metrics(metrics, this.number)
        news = "accepted" if this.accepted else f"rejected ({this.verdict})"
        if this.own_gain:
            news += f", own gain {signed_interval(vars(this.own_gain))}"
        self.session.progress.say(f"Round {this.number}: {news}")
        if self._config.alias and this.accepted:
            follow_winner(self.job.store, self._config.alias, self.leaves())

    def _first_paces(self, init: LeafSource) -> Paces:
        config, store, executor = self._config, self.job.store, self.session.executor
        playing = sum(
            kind.share * seconds_per_game(kind.player.player, kind.rules, executor)
            for kind in config.game_kinds(store, init)
        )
        tested = Comparison(config.test(init, init, range(1)), store).pairing
        testing = seconds_per_game(tested.arm, tested.rules, executor) * tested.rules.players
        tables, net = _TABLES_SECONDS * len(config.steps), _NET_SECONDS * config.passes
        return Paces(playing, net if config.neural else tables, testing * _GAMES_PER_SEAT)
