from rich.console import Console

from ntuple.cli.command import Command
from ntuple.stages.evaluation.match import MatchConfig, MatchResult, match


def _show(result: MatchResult, console: Console) -> None:
    rate = result.win_rate
    console.print(
        f"{result.player} won {result.wins:,} of {result.games:,} games against three "
        f"{result.opponent}: {rate.mean:.1%} ({rate.low:.1%} to {rate.high:.1%}); 25% is even."
    )
    if result.capped or result.crashed:
        console.print(f"Counted as not won: {result.capped} capped, {result.crashed} crashed.")
    console.print(
        f"Of {result.decisions:,} decisions, {result.restricted:,} lacked a legal action in "
        f"{result.host} and {result.fallbacks:,} needed a fallback."
    )
    console.print(f"Run: {result.run}\nGames: {result.games_file}")


COMMAND = Command(MatchConfig, match, _show)
