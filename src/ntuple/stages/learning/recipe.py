"""A pipeline's config, and what it spells out for each stage."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from ntuple.arena.lineups import Lineup
from ntuple.arena.seeds import TRAINING_STREAMS, parse_seeds
from ntuple.configs.schema import Config, Depth, OneOrMore, Seeds, parse
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.leaves.hand import HandLeaf
from ntuple.players.search.player import Search
from ntuple.stages.evaluation.comparison import Comparison
from ntuple.stages.framework.arms import NO_ARM, Arm, armed, check_matters
from ntuple.stages.framework.leaf_source import LeafSource
from ntuple.stages.framework.player_source import PlayerSource, search_player, search_settings
from ntuple.stages.learning.layouts import LayoutConfig
from ntuple.stages.learning.neural import NetRecipe, NeuralConfig
from ntuple.stages.learning.selfplay import GameCount
from ntuple.stages.learning.strength import CurveConfig
from ntuple.stages.learning.train import TrainConfig, pass_settings
from ntuple.store.store import Store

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


class PipelineConfig(NetRecipe):
    name: str
    seed: Annotated[int, Field(ge=0, lt=TRAINING_STREAMS // _MAX_GENERATIONS)]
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
    neural_window: Annotated[int, Field(ge=1)]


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
        plain = Search(HandLeaf(), search_settings(config.search, config.depth))
        if plain.settings.explore:
            raise UserError(
                "search.explore would make the compared players explore. "
                "For self-play, set generation.explore."
            )
        others = config.lineup.fill(plain, config.rules.players)
        for name, arm in config.arms.items():
            if arm.hand:
                raise UserError(
                    f"Arm {name} changes the hand leaf, and `run` compares arms under the tables. "
                    "Use `ntuple evaluate leaf=hand`."
                )
            check_matters(name, armed(plain, {name: arm}), others, config.rules)

    def selfplay(
        self, number: int, leaf: LeafSource | None
    ) -> tuple[PlayerSource | None, Rules, int, int]:
        """The player, rules, games and seed of a generation, given the leaf of the one before."""
        generation, rules = self.generations[number], self._config.rules
        player = search_player(leaf, generation.depth, generation.search) if leaf else None
        rules = replace(rules, trading=rules.trading and generation.trading)
        return player, rules, generation.games, self._stream(number)

    def train(self, number: int, data: list[str], init: str | None) -> TrainConfig:
        """`data` has the selfplay run of every generation so far."""
        generation = self.generations[number]
        return TrainConfig(
            data=data[-generation.window :],
            init=init,
            layout=self._config.layout,
            seed=self._stream(number),
            steps=generation.steps,
            td=generation.td,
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

    def against(
        self, store: Store, leaf: LeafSource, control: LeafSource, arms: Mapping[str, Arm] = NO_ARM
    ) -> Comparison:
        config = self._config
        player = search_player(leaf, config.depth, config.search)
        return Comparison(store, player, player.changed(control), config.lineup, config.rules, arms)

    def _generation(self, entry: dict[str, Any], where: str) -> Generation:
        """An entry overrides `generation`, and that the run's own, one setting at a time."""
        config = self._config
        values: dict[str, Any] = {"search": config.search, "td": config.td}
        for level, name in ((config.generation, "generation"), (entry, where)):
            own = dict(level)
            for node, key in _SHORTHANDS.items():
                short = {key: own.pop(key)} if key in own else {}
                changes = parse(dict[str, Any], own.get(node, {}), f"{name}.{node}")
                own[node] = values[node] | short | changes
            values |= own
        generation = parse(Generation, values, where)
        search_settings(generation.search, generation.depth)
        pass_settings(generation.td, generation.steps)
        return generation

    def _stream(self, number: int) -> int:
        return self._config.seed * _MAX_GENERATIONS + number
