"""Gymnasium's environments, in which a learner takes one seat."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ntuple.api import whole
from ntuple.compiler.jit import Array
from ntuple.errors import UserError
from ntuple.game.rules import check_range
from ntuple.rl.batch import Batch
from ntuple.rl.policies import ACTIONS, COLUMNS
from ntuple.rl.rows import HIGHEST
from ntuple.rl.steps import Outcome

SEEDS = 2**63
_MOST_GAMES = 65_536
Info = dict[str, Any]


def make(
    opponents: str = "random",
    rules: Mapping[str, Any] | None = None,
    seat: int | None = None,
    **keys: Any,
) -> "SeatEnv":
    """One seat, by default the one that each game's seed picks.

    `opponents` names a player, and the other keys are those of `new_game`.
    """
    return SeatEnv(Batch(1, opponents, rules, keys), seat)


def make_vector(
    n: int,
    opponents: str = "random",
    rules: Mapping[str, Any] | None = None,
    seat: int | None = None,
    **keys: Any,
) -> "SeatsEnv":
    """`n` games as `make` gives them, which one compiled call steps."""
    check_range("n", whole("n", n), 1, _MOST_GAMES)
    return SeatsEnv(Batch(int(n), opponents, rules, keys), seat)


def spaces() -> tuple[Box, Discrete]:
    return Box(0, HIGHEST, (len(COLUMNS),), np.uint8), Discrete(len(ACTIONS))


class _OneSeat:
    _masks: Array

    def __init__(self, batch: Batch, seat: int | None) -> None:
        self._batch, self._learners = batch, 0 if seat is None else batch.mask_of([seat])

    def action_masks(self) -> Array:
        """Whether each action is allowed now."""
        if not self._batch.begun:
            raise UserError("There is no game yet. Call reset() first.")
        return self._masks.astype(bool)


class SeatEnv(_OneSeat, gymnasium.Env):
    def __init__(self, batch: Batch, seat: int | None) -> None:
        super().__init__(batch, seat)
        self.observation_space, self.action_space = spaces()
        self._ended = False

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        seeds = [int(self.np_random.integers(SEEDS)) if seed is None else seed]
        (row,), (self._masks,) = self._batch.reset(seeds, self._learners)
        self._ended = False
        return row, {"action_mask": self._masks}

    def step(self, action: Any) -> tuple[Array, float, bool, bool, Info]:
        if self._ended:
            raise UserError("The game is over. Call reset() for the next.")
        (row,), (self._masks,), outcomes = self._batch.step(action)
        outcome = outcomes.item()
        self._ended = outcome != Outcome.GOES_ON
        info = {"action_mask": self._masks, "illegal_action": outcome == Outcome.FORFEITED}
        ends = outcome > Outcome.CAPPED, outcome == Outcome.CAPPED
        return row, float(outcome == Outcome.WON), *ends, info

    def close(self) -> None:
        self._batch.close()


class SeatsEnv(_OneSeat, VectorEnv):
    def __init__(self, batch: Batch, seat: int | None) -> None:
        super().__init__(batch, seat)
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.num_envs = len(batch.games)
        self.single_observation_space, self.single_action_space = spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: Any = None
    ) -> tuple[Array, Info]:
        """Game i gets `seed + i`, or `seed[i]`."""
        if options:
            raise UserError(
                "reset() takes no options. A game that has ended begins anew by itself."
            )
        if seed is None:
            seeds = self.np_random.integers(SEEDS, size=self.num_envs).tolist()
        elif isinstance(seed, Sequence | np.ndarray):
            seeds = [whole("seed", each) for each in seed]
        else:
            seeds = [whole("seed", seed) + game for game in range(self.num_envs)]
        if len(seeds) != self.num_envs:
            raise UserError(f"Give one seed, or one for each of the {self.num_envs} games.")
        rows, self._masks = self._batch.reset(seeds, self._learners)
        super().reset(seed=seeds[0])
        return rows, self._info(action_mask=self._masks)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Info]:
        rows, self._masks, outcomes = self._batch.step(actions)
        capped, won, forfeited = map(int, (Outcome.CAPPED, Outcome.WON, Outcome.FORFEITED))
        info = self._info(action_mask=self._masks, illegal_action=outcomes == forfeited)
        return rows, (outcomes == won).astype(float), outcomes > capped, outcomes == capped, info

    def close_extras(self, **keys: Any) -> None:
        self._batch.close()

    def _info(self, **arrays: Array) -> Info:
        """Gymnasium wants to be told which games have each key."""
        return arrays | {f"_{name}": np.ones(self.num_envs, bool) for name in arrays}
