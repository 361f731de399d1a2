"""A pipeline's config, and the stage configs that it spells out."""

from typing import Annotated, Any

from pydantic import Field

from ntuple.arena.lineups import Lineup
from ntuple.arena.seeds import TRAINING_STREAMS, parse_seeds
from ntuple.configs.schema import Config, Depth, OneOrMore, Seeds, Whole, override, parse
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.leaves.hand import HandLeaf
from ntuple.stages.evaluation.comparison import EvaluateConfig
from ntuple.stages.framework.arms import Arm, armed_search, check_matters, search_settings
from ntuple.stages.learning.neural import NetRecipe, NeuralConfig
from ntuple.stages.learning.selfplay import GameCount, SelfplayConfig
from ntuple.stages.learning.strength import CurveConfig
from ntuple.stages.learning.train import LayoutConfig, TrainConfig, pass_settings

_MAX_GENERATIONS = 1024  # the builders' included; each has a stream of training seeds


class Generation(Config):
    games: GameCount
    trading: bool
    depth: Depth
    explore: float
    window: Annotated[Whole, Field(ge=1)]
    steps: OneOrMore[float]
    lam: float
    search: dict[str, Any]
    td: dict[str, Any]
    repeat: Annotated[Whole, Field(ge=0, lt=_MAX_GENERATIONS)] = 1


class PipelineConfig(NetRecipe):
    name: str
    seed: Annotated[Whole, Field(ge=0, lt=TRAINING_STREAMS // _MAX_GENERATIONS)]
    rules: Rules
    search: dict[str, Any]
    td: dict[str, Any]
    layout: LayoutConfig
    generation: dict[str, Any]  # the defaults for `builders` and each of `generations`
    builders: dict[str, Any]
    generations: list[dict[str, Any]]
    curve: CurveConfig
    arms: dict[str, Arm] = Field(default_factory=dict)
    lineup: Lineup
    depth: Depth
    hand_seeds: Seeds | None
    seeds: Seeds
    neural: bool
    neural_window: Annotated[Whole, Field(ge=1)]


class Recipe:
    """Building one checks the whole config, so that no mistake surfaces an hour into the run."""

    def __init__(self, config: PipelineConfig) -> None:
        self._config = config
        self.generations = [self._generation(config.builders, "builders")]
        for index, entry in enumerate(config.generations):
            generation = self._generation(entry, f"generations.{index}")
            self.generations += [generation] * generation.repeat
        if len(self.generations) > _MAX_GENERATIONS:
            raise UserError(f"Too many generations. The limit is {_MAX_GENERATIONS - 1}.")
        config.layout.build()
        for seeds in filter(None, (config.seeds, config.hand_seeds)):
            parse_seeds(seeds)
        settings = search_settings(config.search, config.depth)
        others = config.lineup.fill(armed_search({}, HandLeaf(), settings), config.rules.players)
        for name, arm in config.arms.items():
            if arm.hand:
                raise UserError(
                    f"Arm {name} changes the hand leaf, and `run` compares arms under the tables. "
                    "Use `ntuple evaluate leaf=hand`."
                )
            check_matters(
                name, armed_search({name: arm}, HandLeaf(), settings), others, config.rules
            )

    def selfplay(self, number: int, leaf: str | None) -> SelfplayConfig:
        """Generation `number`, played by the leaf of the one before it."""
        generation, rules = self.generations[number], self._config.rules
        return SelfplayConfig(
            games=generation.games,
            leaf=leaf,
            seed=self._stream(number),
            depth=generation.depth,
            rules=override(rules, {"trading": rules.trading and generation.trading}, "rules"),
            search=self._search(generation),
        )

    def train(self, number: int, data: list[str], init: str | None) -> TrainConfig:
        """`data` has the selfplay run of every generation so far."""
        generation = self.generations[number]
        return TrainConfig(
            data=data[-generation.window :],
            init=init,
            layout=self._config.layout,
            seed=self._stream(number),
            steps=generation.steps,
            td=self._td(generation),
            curve=self._config.curve,
        )

    def neural(self, data: list[str], tables: str) -> NeuralConfig:
        config = self._config
        return NeuralConfig(
            **{key: getattr(config, key) for key in NetRecipe.model_fields},
            data=data[-config.neural_window :],
            init=tables,
            seed=self._stream(len(self.generations)),
            curve=config.curve,
        )

    def comparisons(self, leaf: str) -> list[EvaluateConfig]:
        """The tables against the hand leaf, then each arm against the tables."""
        hand_seeds = self._config.hand_seeds
        if hand_seeds is None:
            return self._arms(leaf)
        return [self._against(leaf, "hand", "baseline", Arm(), hand_seeds), *self._arms(leaf)]

    def net_comparisons(self, net: str, tables: str) -> list[EvaluateConfig]:
        """The net against the tables, then each arm against the net."""
        return [self._against(net, tables, "baseline", Arm(), self._config.seeds), *self._arms(net)]

    def _arms(self, leaf: str) -> list[EvaluateConfig]:
        arms, seeds = self._config.arms, self._config.seeds
        return [self._against(leaf, leaf, name, arm, seeds) for name, arm in arms.items()]

    def _against(self, leaf: str, control: str, name: str, arm: Arm, seeds: str) -> EvaluateConfig:
        config = self._config
        return EvaluateConfig(
            leaf=leaf,
            arm={name: arm},
            lineup=config.lineup,
            seeds=seeds,
            depth=config.depth,
            control_leaf=control,
            control_depth=None,
            rules=config.rules,
            search=config.search,
        )

    def _generation(self, entry: dict[str, Any], where: str) -> Generation:
        generation = parse(Generation, {**self._config.generation, **entry}, where)
        search_settings(self._search(generation), generation.depth)
        pass_settings(self._td(generation), generation.steps)
        return generation

    def _search(self, generation: Generation) -> dict[str, Any]:
        return {**self._config.search, "explore": generation.explore, **generation.search}

    def _td(self, generation: Generation) -> dict[str, Any]:
        return {**self._config.td, "lam": generation.lam, **generation.td}

    def _stream(self, number: int) -> int:
        return self._config.seed * _MAX_GENERATIONS + number
