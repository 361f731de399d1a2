"""Training n-tuple tables on stored games."""

from dataclasses import dataclass

import numpy as np

from ntuple.compiler.jit import new_record
from ntuple.errors import UserError
from ntuple.game.board import blank_board
from ntuple.game.records import Games
from ntuple.game.replay import impossible_game
from ntuple.game.rules import MAX_SEATS, Rules
from ntuple.leaves.evaluator import UNIT
from ntuple.leaves.hand import HandLeaf
from ntuple.leaves.tables.indexing import index_count, start_cursor
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.training.episode import REPLAY
from ntuple.training.tables.backup import PASS, learn_games
from ntuple.training.tables.settings import TDSettings

_WEIGHT_LIMIT = np.iinfo(np.int16).max


@dataclass(frozen=True)
class Loss:
    """Means over the positions of one pass, each taken before its own update."""

    cross_entropy: float  # against the game's result, in nats
    td_error: float  # the root mean square over positions and seats, in wins
    positions: int


class Trainer:
    """The same calls give the same weights, bit for bit."""

    def __init__(self, layout: Layout, rules: Rules, init: TablesLeaf | None = None) -> None:
        self._layout, self._rules = layout, rules
        self._weights = np.zeros(layout.size, np.float32)
        self._errors = np.zeros((layout.size, 2), np.float32)
        if init is not None:
            init.check_rules(rules)
            _copy_shared_tables(init, layout, self._weights)
        self._work = new_record(REPLAY)
        self._luck_leaf = (init or HandLeaf()).install(self._work["luck"]["leaf"])
        for cursor in self._work["cursors"]:
            start_cursor(layout.indexer, cursor)

    def learn(self, games: Games, settings: TDSettings, order_seed: int) -> Loss:
        """One pass over the games, in an order that the seed decides."""
        for name in ("players", "points_to_win"):
            if getattr(games.rules, name) != getattr(self._rules, name):
                raise UserError(f"Games that differ in rules.{name} cannot train one leaf.")
        run = new_record(PASS)
        for name in ("lam", "step", "coherence", "subtract_luck"):
            run[name] = getattr(settings, name)
        indexer, most = self._layout.indexer, games.rules.turn_cap + 2 * MAX_SEATS
        indexes = np.zeros((most, MAX_SEATS, index_count(indexer)), np.uint32)
        failed = learn_games(
            run,
            self._work,
            indexer,
            blank_board(games.rules),
            (games.tiles, games.offsets, games.moves),
            np.random.default_rng(order_seed).permutation(len(games)),
            (self._weights, self._errors),
            (indexes, np.zeros((most, MAX_SEATS))),
        )
        if failed >= 0:
            raise impossible_game(games, failed)
        positions = max(int(run.positions), 1)
        error = np.sqrt(run.squared_error / positions / games.rules.players)
        return Loss(float(run.cross_entropy / positions), float(error), int(run.positions))

    def leaf(self) -> TablesLeaf:
        scaled = np.rint(self._weights * np.float32(UNIT))
        if not np.abs(scaled).max() <= _WEIGHT_LIMIT:
            raise UserError("Training diverged: a weight left its range. Use a smaller step.")
        return TablesLeaf(self._layout, self._rules, scaled.astype(np.int16))

    def state(self) -> dict[str, np.ndarray]:
        return {"weights": self._weights.copy(), "errors": self._errors.copy()}

    def restore(self, state: dict[str, np.ndarray]) -> None:
        self._weights[:], self._errors[:] = state["weights"], state["errors"]


def _copy_shared_tables(init: TablesLeaf, layout: Layout, weights: np.ndarray) -> None:
    """Start from the tables that both layouts have. A new tuple starts blank."""
    known = init.layout.spans()
    shared = {key: span for key, span in layout.spans().items() if key in known}
    if not shared:
        raise UserError("The leaf in `init` shares no tuple with the layout.")
    for key, span in shared.items():
        weights[span] = init.weights[known[key]] / np.float32(UNIT)
