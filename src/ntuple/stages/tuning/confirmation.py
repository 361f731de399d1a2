"""How a choice is measured, and what is said of it on seeds that had no part in the choice."""

from dataclasses import asdict

from rich.console import Console

from ntuple.arena.lineups import Lineup
from ntuple.configs.schema import parse
from ntuple.defaults import shipped_config
from ntuple.game.rules import Rules
from ntuple.report.comparisons import show_comparisons
from ntuple.report.outcomes import gain_in_words
from ntuple.stages.evaluation.comparison import Comparison
from ntuple.stages.evaluation.evaluate import EvaluateResult
from ntuple.stages.framework.player_source import PlayerSource
from ntuple.store.store import Store


def among_copies(
    store: Store, player: PlayerSource, control: PlayerSource, rules: Rules
) -> Comparison:
    """One seat of the player at a table of the control's."""
    return Comparison(
        store, player, control, parse(Lineup, shipped_config("lineup", "mirror")), rules
    )


def show_confirmation(confirmation: EvaluateResult, console: Console) -> None:
    show_comparisons([asdict(confirmation)], console)
    verdict = gain_in_words(asdict(confirmation.own_gain))
    console.print(f"\nThe fresh seeds {confirmation.seeds} show {verdict} over the control.")
