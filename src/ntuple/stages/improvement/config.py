"""The config of `improve`, and what it spells out for the stages of a round."""

from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field

from ntuple.configs.schema import Config, Depth, OneOrMore, Reference, Share, override
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.sources.layouts import LayoutConfig
from ntuple.sources.leaves import LeafSource, find_any_leaf, find_leaf
from ntuple.sources.players import PlayerSource, search_player
from ntuple.stages.evaluation.comparison import Comparison, EvaluateConfig, Gain, between
from ntuple.stages.framework.fresh_seeds import MAX_ROUNDS, MAX_TEST_SEEDS
from ntuple.stages.framework.session import Session
from ntuple.stages.learning.fitting import FitConfig
from ntuple.stages.learning.neural import NetKeys, NeuralConfig
from ntuple.stages.learning.rounds import SET_BY_THE_ROUND
from ntuple.stages.learning.selfplay import BUILDERS, GameCount
from ntuple.stages.learning.train import TrainConfig
from ntuple.stages.learning.training_data import TrainingData
from ntuple.store.store import Store
from ntuple.training.starts import needs_a_net, rules_to_train_on
from ntuple.training.strength import Curve

_NO_CURVE = Curve(games=0, points=1, trading=False)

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


@dataclass(frozen=True)
class GameKind:
    """Some of a round's games."""

    name: str
    share: float
    player: PlayerSource
    rules: Rules


class ImproveConfig(NetKeys):
    """conf/improve.yaml explains each. The methods but `pinned` are those of a pinned config."""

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
    average: Share | None
    teacher: Reference | None
    layout: LayoutConfig | None = None
    drop: bool
    steps: OneOrMore[float]
    td: dict[str, Any]
    depth: Depth
    gate: Gate
    final_seeds: _TestSeeds

    def pinned(self, session: Session) -> tuple[Self, LeafSource]:
        """As a run stores it, and `init`. It checks all, so that no mistake surfaces an hour in."""
        if self.budget is None and self.rounds is None:
            raise UserError("Say how long to go on: give budget=30m or rounds=3.")
        store = session.store
        init = find_any_leaf(store, self.init, override(Rules(), self.rules, "rules"))
        trained = rules_to_train_on(init.leaf, init.label)
        rules = override(replace(trained, trading=True), self.rules, "rules")

        def pin(name: str | None) -> str | None:
            return name and find_leaf(store, name, rules).reference

        data = TrainingData(store, self.data) if self.data else None
        init.leaf.check_rules(data.rules if data else rules)
        config = self.model_copy(
            update={
                "init": pin(init.reference),
                "teacher": pin(self.teacher),
                "selfplay_leaf": pin(self.selfplay_leaf),
                "pool": [name if name in BUILDERS else pin(name) for name in self.pool],
                "data": data.ids if data else [],
                "neural": self.neural or needs_a_net(init.leaf),
                "rules": asdict(rules),
            }
        )
        config.game_kinds(store, init)
        if Comparison(config.test(init, init, range(1)), store).player.search["explore"]:
            raise UserError("The gate's players would explore. Set selfplay.search.explore alone.")
        if not config.neural and any(each is not None for each in self.net.values()):
            raise UserError("net.* would have no effect on tables. Add neural=true.")
        config.learner(init, 0, session)
        return config, init

    def game_kinds(self, store: Store, best: LeafSource) -> list[GameKind]:
        leaf = find_leaf(store, self.selfplay_leaf) if self.selfplay_leaf else best
        usual, longer = self.selfplay, self.long_search
        player = search_player(leaf, usual.depth, self.search | usual.search)
        thinker = player.changed(leaf, longer.depth, longer.search)
        searches = (("selfplay", 1 - longer.share, player), ("long search", longer.share, thinker))
        traded = usual.trading if self.rules["trading"] else 0
        kinds = (
            GameKind(name + suffix, share * part, who, self._rules(trading=bool(suffix)))
            for name, share, who in searches
            for suffix, part in (("", 1 - traded), (" with trades", traded))
        )
        return [kind for kind in kinds if kind.share]

    def learner(self, best: LeafSource, seed: int, session: Session) -> FitConfig:
        keys: dict[str, Any] = SET_BY_THE_ROUND | {"seed": seed, "curve": _NO_CURVE}
        keys |= {"average": self.average, "layout": self.layout, "teacher": self.teacher}
        if self.neural:
            config: FitConfig = NeuralConfig(**keys, **self.net_keys())
        else:
            config = TrainConfig(**keys, drop=self.drop, steps=self.steps, td=self.td, init_pace=1)
        return config.settled(best, self._rules(trading=True), session)

    def test(
        self, leaf: LeafSource, control: LeafSource, seeds: range, gate: bool = False
    ) -> EvaluateConfig:
        player = search_player(leaf, self.depth, self.search | self.gate.search)
        rules, sprt = self._rules(self.gate.trading), (0.0, self.gate.gain) if gate else None
        return between(player, player.changed(control), rules, seeds, sprt=sprt)

    def _rules(self, trading: bool) -> Rules:
        return replace(Rules(**self.rules), trading=self.rules["trading"] and trading)
