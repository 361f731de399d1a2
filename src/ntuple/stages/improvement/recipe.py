"""The config of `improve`, and what it spells out for the stages of a round."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ntuple.arena.lineups import Lineup
from ntuple.configs.schema import Config, Depth, OneOrMore, Reference, Share, override, parse
from ntuple.defaults import shipped_config
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.leaves.net.inputs import OWN
from ntuple.stages.evaluation.comparison import Comparison, Gain, Method
from ntuple.stages.framework.leaf_source import LeafSource, find_leaf
from ntuple.stages.framework.player_source import PlayerSource, search_player
from ntuple.stages.framework.session import Session
from ntuple.stages.improvement.seed_blocks import MAX_ROUNDS, MAX_TEST_SEEDS
from ntuple.stages.learning.fitting import FitResult
from ntuple.stages.learning.layouts import LayoutConfig
from ntuple.stages.learning.neural import NetRecipe, NeuralConfig, check_start, neural
from ntuple.stages.learning.selfplay import BUILDERS, GameCount
from ntuple.stages.learning.strength import CurveConfig
from ntuple.stages.learning.train import TrainConfig, pass_settings, train
from ntuple.stages.learning.training_data import TrainingData
from ntuple.store.aliases import check_alias
from ntuple.training.net.settings import Shape

_MIRROR = parse(Lineup, shipped_config("lineup", "mirror"))
_LEAF_KEYS = ("selfplay_leaf", "teacher")
_NO_CURVE = CurveConfig(games=0, points=1, trading=False)

_Rounds = Annotated[int, Field(ge=1, le=MAX_ROUNDS)]
_TestSeeds = Annotated[int, Field(ge=2, le=MAX_TEST_SEEDS)]


class Selfplay(Config):
    trading: bool | Share
    depth: Depth
    search: dict[str, Any]


class LongSearch(Config):
    share: Share
    depth: Depth
    search: dict[str, Any]


class Gate(Config):
    gain: Gain
    seeds: _TestSeeds
    trading: bool
    search: dict[str, Any]


class ImproveConfig(NetRecipe):
    """conf/improve.yaml explains each."""

    init: Reference
    budget: Annotated[str, BeforeValidator(str)] | None
    rounds: _Rounds | None
    alias: Reference | None
    seed: Annotated[int, Field(ge=0)]
    neural: bool
    rules: dict[str, Any] = Field(default_factory=dict)
    search: dict[str, Any]
    games: GameCount
    selfplay: Selfplay
    selfplay_leaf: Reference | None
    long_search: LongSearch
    pool: list[Reference]
    pool_past: Annotated[int, Field(ge=0)]
    pool_share: Share
    data: list[Reference]
    window: _Rounds
    max_window: _Rounds
    average: Share
    teacher: Reference | None
    layout: LayoutConfig | None = None
    steps: OneOrMore[float]
    td: dict[str, Any]
    net: dict[str, Any] = Field(default_factory=dict)  # type: ignore[assignment]
    depth: Depth
    gate: Gate
    final_seeds: _TestSeeds


@dataclass(frozen=True)
class GameKind:
    """Some of a round's games."""

    name: str
    share: float
    player: PlayerSource
    rules: Rules


class Recipe:
    """Building one checks the whole config, so that no mistake surfaces an hour into the run."""

    def __init__(self, config: ImproveConfig, session: Session) -> None:
        if config.budget is None and config.rounds is None:
            raise UserError("Say how long to go on: give budget=30m or rounds=3.")
        if config.alias:
            check_alias(config.alias)
        self._store = store = session.store
        self.init = init = find_leaf(store, config.init, override(Rules(), config.rules, "rules"))
        if init.kind not in ("tables", "net"):
            raise UserError(
                f"init={init.label} is neither tables nor a net, so it cannot be trained on. "
                "`ntuple run preset=quick` makes a first leaf."
            )
        learned = init.leaf.part(init.kind)
        self.rules = override(replace(learned.rules, trading=True), config.rules, "rules")
        named = {key: getattr(config, key) for key in _LEAF_KEYS}
        self.leaves = {
            key: find_leaf(store, name, self.rules) for key, name in named.items() if name
        }
        pool = {
            name: find_leaf(store, name, self.rules) for name in config.pool if name not in BUILDERS
        }
        references = {key: source.reference for key, source in self.leaves.items()}
        self.leaves |= {f"pool {place}": source for place, source in enumerate(pool.values())}
        self.leaves["init"] = init
        for source in self.leaves.values():
            source.leaf.check_rules(self.rules)
        self.given = self._given_games(config.data)
        # As a run stores it: it means the same from any folder, and after an alias has moved.
        self.config = config.model_copy(
            update={
                "init": init.reference,
                "neural": config.neural or init.kind == "net",
                "rules": asdict(self.rules),
                "data": list(self.given),
                **references,
                "pool": [pool[name].reference if name in pool else name for name in config.pool],
            }
        )
        self.game_kinds(init)
        if self.comparison(init, init).player.search["explore"]:
            raise UserError("The gate's players would explore. Set selfplay.search.explore alone.")
        self._check_training(session)

    def digest(self) -> str:
        """Of all that decides the result, and the same in any store."""
        checksums = {each.reference: each.leaf.sha256 for each in self.leaves.values()}
        values = self.config.model_dump(mode="json", exclude={"alias", "data"})
        if self.given:
            values["data"] = [result["sha256"] for result in self.given.values()]
        values |= {key: checksums.get(values[key]) for key in ("init", *_LEAF_KEYS)}
        values["pool"] = [checksums.get(name, name) for name in values["pool"]]
        return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()

    def game_kinds(self, best: LeafSource) -> list[GameKind]:
        config, leaf = self.config, self.leaves.get("selfplay_leaf", best)
        usual, longer = config.selfplay, config.long_search
        player = search_player(leaf, usual.depth, config.search | usual.search)
        thinker = player.changed(leaf, longer.depth, longer.search)
        searches = (("selfplay", 1 - longer.share, player), ("long search", longer.share, thinker))
        traded = usual.trading * self.rules.trading
        kinds = (
            GameKind(name + suffix, share * part, who, self._rules(bool(suffix)))
            for name, share, who in searches
            for suffix, part in (("", 1 - traded), (" with trades", traded))
        )
        return [kind for kind in kinds if kind.share]

    def pool(self, replaced: Sequence[str]) -> list[str]:
        """`replaced` has the leaves that were once the best, oldest first."""
        return [*self.config.pool, *replaced[::-1][: self.config.pool_past]]

    def window(self, rejections: int) -> int:
        """A rejection says that a round's games taught too little, so they serve again."""
        config = self.config
        return max(config.window, min(config.window + rejections, config.max_window))

    def train(
        self,
        data: list[str],
        best: LeafSource,
        seed: int,
        scale: float,
        session: Session,
        name: str,
    ) -> FitResult:
        """`scale` multiplies the steps of tables, and the rate of a net."""
        if self.config.neural:
            return neural(self._neural(data, best, seed, scale), session, name)
        config = self.config
        steps = [step * scale for step in config.steps]
        fit = TrainConfig(**self._fit(data, best, seed), steps=steps, td=config.td)
        return train(fit, session, name)

    def comparison(self, leaf: LeafSource, control: LeafSource, gate: bool = False) -> Comparison:
        config = self.config
        player = search_player(leaf, config.depth, config.search | config.gate.search)
        method = Method(sprt=(0.0, config.gate.gain) if gate else None)
        rules = self._rules(config.gate.trading)
        return Comparison(
            self._store, player, player.changed(control), _MIRROR, rules, method=method
        )

    def _given_games(self, references: list[str]) -> dict[str, dict[str, Any]]:
        """The results of the selfplay runs that every candidate learns from, by UUID."""
        if not references:
            return {}
        data = TrainingData(self._store, references)
        self.init.leaf.check_rules(data.rules)
        return {run.id: self._store.result(run) for run in data.runs}

    def _rules(self, trading: bool) -> Rules:
        return replace(self.rules, trading=self.rules.trading and trading)

    def _fit(self, data: list[str], best: LeafSource, seed: int) -> dict[str, Any]:
        config = self.config
        data = [*config.data, *data]
        own = {"data": data, "init": best.reference, "seed": seed, "curve": _NO_CURVE}
        return own | {"average": config.average, "layout": config.layout, "teacher": config.teacher}

    def _neural(self, data: list[str], best: LeafSource, seed: int, scale: float) -> NeuralConfig:
        config, shape = self.config, parse(Shape, shipped_config("net"))
        if self.init.kind == "net":
            net = self.init.leaf.part("net").net
            layers = None if config.net.keys() & {"hidden", "head"} else net.widths
            shape = replace(shape, inputs=[*net.inputs, OWN], layers=layers)
        recipe = {key: getattr(config, key) for key in NetRecipe.model_fields}
        recipe["net"] = override(shape, config.net, "net")
        recipe["optimiser"] = replace(config.optimiser, rate=config.optimiser.rate * scale)
        return NeuralConfig(**self._fit(data, best, seed), **recipe)

    def _check_training(self, session: Session) -> None:
        config = self.config
        if config.neural:
            check_start(self._neural(["any"], self.init, 0, 1), self.init, self.rules, session)
            return
        if config.net:
            raise UserError("net.* would have no effect on tables. Add neural=true.")
        pass_settings(config.td, config.steps)
        if config.layout:
            config.layout.build()
            config.layout.own_features(session.store)
