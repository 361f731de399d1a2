"""Training n-tuple tables on stored games."""

from dataclasses import dataclass

import numpy as np

from ntuple.compiler.jit import new_record
from ntuple.errors import UserError
from ntuple.game.records import Games
from ntuple.game.rules import Rules
from ntuple.leaves.evaluator import UNIT
from ntuple.leaves.hand import HandLeaf
from ntuple.leaves.interface import Leaf
from ntuple.leaves.positions import chances_of
from ntuple.leaves.tables.halves import halves_of
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.leaves.tables.reader import IndexReader
from ntuple.training.episodes import Episodes, read_episodes
from ntuple.training.learner import Diverged, shuffled
from ntuple.training.tables.backup import PASS, learn_episodes
from ntuple.training.tables.settings import TDSettings

_WEIGHT_LIMIT = np.iinfo(np.int16).max


@dataclass(frozen=True)
class Loss:
    """Means over the positions of one pass, each taken before its own update."""

    cross_entropy: float  # against the game's result, or a teacher's labels, in nats
    td_error: float  # the root mean square over positions and seats, in wins
    positions: int


class Trainer:
    """The same calls give the same weights, bit for bit."""

    def __init__(
        self,
        layout: Layout,
        rules: Rules,
        init: TablesLeaf | None = None,
        teacher: Leaf | None = None,
    ) -> None:
        self._layout, self._rules, self._teacher = layout, rules, teacher
        self._weights = np.zeros(layout.size, np.float32)
        self._errors = np.zeros((layout.size, 2), np.float32)
        self._inherited = np.zeros(len(layout.starts), bool)  # by table; the hex windows' is last
        if init is not None:
            init.check_rules(rules)
            for span, weights in _shared_tables(init, layout):
                self._weights[span] = weights / np.float32(UNIT)
                self._inherited[layout.starts.index(span.start)] = True
        self._init = init
        self._luck_leaf, self._read = init or HandLeaf(), IndexReader(layout)

    def learn(self, games: Games, settings: TDSettings, order_seed: int, workers: int = 1) -> Loss:
        """One pass over the games, in an order that the seed decides."""
        for name in ("players", "points_to_win"):
            if getattr(games.rules, name) != getattr(self._rules, name):
                raise UserError(f"Games that differ in rules.{name} cannot train one leaf.")
        self._wake(games.rules.trading)
        run = new_record(PASS)
        for name in ("lam", "step", "coherence"):
            run[name] = getattr(settings, name)
        teacher, run["taught"] = self._teacher, self._teacher is not None
        luck_leaf = self._luck_leaf if settings.subtract_luck and not teacher else None
        order = shuffled(len(games), order_seed)
        for episodes, indexes, labels in read_episodes(
            self._reading, games, order, luck_leaf, workers
        ):
            # Each place in a row of indexes belongs to one table.
            owners = np.searchsorted(self._layout.starts, indexes[0, 0], side="right") - 1
            paces = np.where(self._inherited[owners], settings.init_pace, 1)
            tables = (self._weights, self._errors, paces.astype(np.float32))
            learn_episodes(run, episodes, indexes, labels, tables)
        positions = max(int(run.positions), 1)
        error = np.sqrt(run.squared_error / positions / games.rules.players)
        return Loss(float(run.cross_entropy / positions), float(error), int(run.positions))

    def leaf(self) -> TablesLeaf:
        scaled = self._weights * np.float32(UNIT)
        np.rint(scaled, out=scaled)
        if not -_WEIGHT_LIMIT <= scaled.min() <= scaled.max() <= _WEIGHT_LIMIT:
            raise Diverged("Training diverged: a weight left its range. Use a smaller step.")
        return TablesLeaf(self._layout, self._rules, scaled.astype(np.int16))

    def state(self) -> dict[str, np.ndarray]:
        return {"weights": self._weights, "errors": self._errors}

    def restore(self, state: dict[str, np.ndarray]) -> None:
        self._weights[:], self._errors[:] = state["weights"], state["errors"]

    def _reading(self, episodes: Episodes) -> tuple[Episodes, np.ndarray, np.ndarray]:
        """All that does not depend on the weights: the indexes, and the labels or else the luck."""
        teacher, positions = self._teacher, episodes.positions
        labels = chances_of(teacher.scores(positions)) if teacher else episodes.luck
        return episodes, self._read(positions), labels

    def _wake(self, trading: bool) -> None:
        """A half that `init` left blank starts to learn from what it played with."""
        if self._init is None:
            return
        half, played = int(trading), halves_of(self._init.layout, self._init.played_weights)
        for names, table in halves_of(self._layout, self._weights).items():
            start = self._layout.spans()[names].start
            if self._inherited[self._layout.starts.index(start)] and not table[half].any():
                table[half] = played[names][half] / np.float32(UNIT)


def _shared_tables(init: TablesLeaf, layout: Layout) -> list[tuple[slice, np.ndarray]]:
    """The place and weights of each that both layouts have. A new or changed tuple starts blank."""
    known = init.layout.spans()
    old = init.layout.features
    changed = {name for name, new in layout.features.items() if not new.same_as(old.get(name))}
    shared = {
        key: span
        for key, span in layout.spans().items()
        if key in known and changed.isdisjoint(key)
    }
    if not shared:
        raise UserError("The leaf in `init` shares no tuple with the layout.")
    return [(span, init.weights[known[key]]) for key, span in shared.items()]
