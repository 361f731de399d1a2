"""PettingZoo's environment, in which learners take all seats, or some."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from pettingzoo import AECEnv

from ntuple.api import whole
from ntuple.compiler.jit import Array
from ntuple.errors import UserError
from ntuple.rl.batch import Batch
from ntuple.rl.environments import SEEDS, spaces
from ntuple.rl.policies import ACTIONS, checked_choices
from ntuple.rl.steps import Outcome


def make_aec(
    opponents: str = "random",
    rules: Mapping[str, Any] | None = None,
    seats: Sequence[int] | None = None,
    **keys: Any,
) -> "TableEnv":
    """An agent for each of `seats`, by default all. `opponents` takes any that are left."""
    return TableEnv(Batch(1, opponents, rules, keys), seats)


class TableEnv(AECEnv):
    render_mode = None

    def __init__(self, batch: Batch, seats: Sequence[int] | None) -> None:
        super().__init__()
        self.metadata = {"name": "ntuple_v1", "render_modes": [], "is_parallelizable": False}
        seats = range(batch.rules.players) if seats is None else seats
        self._batch, self._learners = batch, batch.mask_of(seats)
        self._seats = {f"seat_{seat}": int(seat) for seat in sorted(seats)}
        self._random, self.possible_agents = np.random.default_rng(), list(self._seats)
        self.observation_spaces, self.action_spaces = {}, {}
        for agent in self._seats:
            row, self.action_spaces[agent] = spaces()
            mask = Box(0, 1, (len(ACTIONS),), np.int8)
            self.observation_spaces[agent] = Dict(observation=row, action_mask=mask)

    def observation_space(self, agent: str) -> Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Discrete:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        first = int(self._random.integers(SEEDS)) if seed is None else whole("seed", seed)
        self._batch.reset([first], self._learners)
        self._random, self.agents = np.random.default_rng(first), self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self._agent("actor")

    def observe(self, agent: str) -> dict[str, Array]:
        if not self._batch.begun:
            raise UserError("There is no game yet. Call reset() first.")
        (row,), (mask,) = self._batch.show(self._seats[agent])
        return {"observation": row, "action_mask": mask}

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        (choice,) = checked_choices(action, 1)
        if not self.observe(agent)["action_mask"][choice]:
            raise UserError(f"The mask of {agent} does not allow {choice}, {ACTIONS[choice]}.")
        outcome = self._batch.step(choice)[2].item()
        if outcome == Outcome.GOES_ON:
            self.agent_selection = self._agent("actor")
            return
        ended = self.truncations if outcome == Outcome.CAPPED else self.terminations
        ended.update(dict.fromkeys(self.agents, True))
        if outcome == Outcome.WON:
            self.rewards[self._agent("winner")] = 1.0
        self._accumulate_rewards()

    def close(self) -> None:
        self._batch.close()

    def _agent(self, role: str) -> str:
        return f"seat_{self._batch.games['state'][role][0]}"
