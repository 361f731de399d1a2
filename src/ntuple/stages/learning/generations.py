"""The rounds of `run`: a fixed list of generations without a gate, and perhaps a net."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from ntuple.arena.lineups import Lineup
from ntuple.arena.seeds import TRAINING_STREAMS
from ntuple.configs.schema import Config, Depth, OneOrMore, Seeds, parse
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.sources.arms import Arm
from ntuple.sources.layouts import LayoutConfig
from ntuple.sources.players import search_player
from ntuple.stages.framework.job import Job
from ntuple.stages.learning.neural import NetKeys, NeuralConfig
from ntuple.stages.learning.rounds import SET_BY_THE_ROUND, Lesson, Round, Rounds
from ntuple.stages.learning.selfplay import GameCount, selfplay_of
from ntuple.stages.learning.train import TrainConfig
from ntuple.statistics.intervals import Interval
from ntuple.training.strength import Curve, strength_metrics

_MAX_GENERATIONS = 1024  # the builders' included; each has a stream of training seeds
_SHORTHANDS = {"search": "explore", "td": "lam"}  # a generation may give these beside their node


class Generation(Config):
    """With every search and TD setting, from whichever level of the config gives it."""

    games: GameCount
    trading: bool
    depth: Depth
    window: Annotated[int, Field(ge=1)]
    steps: OneOrMore[float]
    search: dict[str, Any]
    td: dict[str, Any]
    repeat: Annotated[int, Field(ge=0, lt=_MAX_GENERATIONS)] = 1


class PipelineConfig(NetKeys):
    name: str
    seed: Annotated[int, Field(ge=0, lt=TRAINING_STREAMS // _MAX_GENERATIONS)]
    rules: Rules
    search: dict[str, Any]
    td: dict[str, Any]
    layout: LayoutConfig
    generation: dict[str, Any]  # the defaults for `builders` and each of `generations`
    builders: dict[str, Any]
    generations: list[dict[str, Any]]
    curve: Curve
    arms: dict[str, Arm] = Field(default_factory=dict)
    lineup: Lineup
    depth: Depth
    hand_seeds: Seeds | None
    seeds: Seeds
    neural: bool
    neural_window: Annotated[int, Field(ge=1)]

    def distinct_generations(self) -> list[Generation]:
        """The builders' comes first."""
        later = [self._spelled(each, f"generations.{i}") for i, each in enumerate(self.generations)]
        if sum(each.repeat for each in later) >= _MAX_GENERATIONS:
            raise UserError(f"Too many generations. The limit is {_MAX_GENERATIONS - 1}.")
        return [self._spelled(self.builders | {"repeat": 1}, "builders"), *later]

    def tables_learner(self, generation: Generation, seed: int) -> TrainConfig:
        return TrainConfig(
            **self._fit_keys(seed),
            layout=self.layout,
            drop=True,
            steps=generation.steps,
            init_pace=1,
            td=generation.td,
            average=0.0,
        )

    def net_learner(self, seed: int) -> NeuralConfig:
        return NeuralConfig(**self._fit_keys(seed), **self.net_keys(), average=None)

    def _fit_keys(self, seed: int) -> dict[str, Any]:
        return SET_BY_THE_ROUND | {"teacher": None, "seed": seed, "curve": self.curve}

    def _spelled(self, entry: dict[str, Any], where: str) -> Generation:
        """An entry overrides `generation`, and that the run's own, one setting at a time."""
        values: dict[str, Any] = {"search": self.search, "td": self.td}
        for level, name in ((self.generation, "generation"), (entry, where)):
            own = dict(level)
            for node, key in _SHORTHANDS.items():
                short = {key: own.pop(key)} if key in own else {}
                changes = parse(dict[str, Any], own.get(node, {}), f"{name}.{node}")
                own[node] = values[node] | short | changes
            values |= own
        return parse(Generation, values, where)


class Generations(Rounds):
    def __init__(self, job: Job, config: PipelineConfig) -> None:
        super().__init__(job, None)
        self._config = config
        self._all = [each for each in config.distinct_generations() for _ in range(each.repeat)]

    def lesson(self, number: int) -> Lesson | None:
        config, index = self._config, number - 1
        seed = config.seed * _MAX_GENERATIONS + index
        played = [run for each in self.done for run in each.data]
        if index == len(self._all) and config.neural:
            return Lesson({}, played[-config.neural_window :], "neural", config.net_learner(seed))
        if index >= len(self._all):
            return None
        generation, best, suffix = self._all[index], self.best(), index or "builders"
        games = selfplay_of(
            search_player(best, generation.depth, generation.search) if best else None,
            rules=replace(config.rules, trading=config.rules.trading and generation.trading),
            games=generation.games,
            seed=seed,
        )
        earlier = played[max(number - generation.window, 0) :]
        learner = config.tables_learner(generation, seed)
        return Lesson({f"selfplay {suffix}": games}, earlier, f"train {suffix}", learner)

    def report(self, this: Round) -> None:
        if not (this.data and this.candidate):
            return
        store, index = self.job.store, this.number - 1
        played, trained = (store.result(store.find(run)) for run in (*this.data, this.candidate))
        metrics = {"loss": trained["cross_entropy"], "mean_turns": played["mean_turns"]}
        news = f"Generation {index} of {len(self._all) - 1}: loss {metrics['loss']:.4f}"
        if strength := trained["win_rate_vs_hand"]:
            metrics |= strength_metrics(Interval(**strength))
            news += f", wins {strength['mean']:.0%} against the hand leaf"
        self.job.run.log_metrics(metrics, index)
        self.session.progress.say(news)
