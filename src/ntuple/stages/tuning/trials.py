"""One trial of a sweep: its job, the games that measure it, and the number that it yields."""

from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from typing import Any, get_type_hints

from ntuple.arena.seeds import format_seeds, parse_seeds
from ntuple.configs.commands import load_command
from ntuple.configs.outline import did_you_mean
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.sources.leaves import find_leaf
from ntuple.sources.players import search_player
from ntuple.stages.evaluation.comparison import between
from ntuple.stages.evaluation.evaluate import EvaluateResult, Series
from ntuple.stages.framework.command import objective_keys, split
from ntuple.stages.framework.session import Session
from ntuple.stages.learning.training_data import TrainingData
from ntuple.store.active import flatten

_USUAL_OBJECTIVE, _USUAL_RIVAL = "own_gain", "hand"


class Trial:
    """Making one checks its keys. `evaluate` measures itself, and other commands make a leaf."""

    def __init__(self, command: str, values: Mapping[str, Any], session: Session) -> None:
        self._command, self._session = load_command(command), session
        self._config = split(self._command.config, values)[0]
        keys = objective_keys(values)
        assert keys is not None
        self._games = keys.trial
        self.seeds = parse_seeds((keys.trial or self._config).seeds)
        self.fresh_seeds = keys.fresh_seeds or len(self.seeds)
        self.objective = keys.objective or _USUAL_OBJECTIVE
        self._figure = self.objective.removeprefix("-")

        own = [field.name for field in fields(get_type_hints(self._command.execute)["return"])]
        known, head = [*own, *(f.name for f in fields(EvaluateResult))], self._figure.split(".")[0]
        if head not in known:
            raise UserError(
                f"objective={self.objective} is no figure of `{command}`."
                f"{did_you_mean(head, known)} Name a key of its JSON, such as {_USUAL_OBJECTIVE}."
            )
        self._needs_games = head not in own
        if self._games:
            self._against = find_leaf(session.store, keys.against or _USUAL_RIVAL, self._rules())
        self.result: Any = None
        self.evaluation: EvaluateResult | None = None

    def run(self, series: Series) -> None:
        self.result = self._command.execute(self._config, self._session)
        if self._needs_games:
            self.evaluation = self.measure(self.seeds, series, "measure")

    def value(self) -> float:
        """The objective. An interval stands for its mean."""
        figures = flatten(asdict(self.evaluation or self.result))
        value = figures.get(f"{self._figure}.mean", figures.get(self._figure))
        if not isinstance(value, int | float):
            raise UserError(f"objective={self.objective} is no number in run {self.result.run}.")
        return float(-value if self.objective.startswith("-") else value)

    def measure(self, seeds: range, series: Series, role: str) -> EvaluateResult:
        """After `run`."""
        if self._games is None:
            return series.evaluate(
                self._config.model_copy(update={"seeds": format_seeds(seeds)}), role
            )
        store, made = self._session.store, getattr(self.result, "net", None) or self.result.run
        player = search_player(find_leaf(store, made), self._games.depth, {})
        test = between(player, player.changed(self._against), self._rules(), seeds)
        return series.evaluate(test, role)

    def _rules(self) -> Rules:
        """A pipeline's own, or else those of the training's games."""
        config, trading = self._config, bool(self._games and self._games.trading)
        if hasattr(config, "rules"):
            return replace(config.rules, trading=trading and config.rules.trading)
        return replace(TrainingData(self._session.store, config.data).rules, trading=trading)
