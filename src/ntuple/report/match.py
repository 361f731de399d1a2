"""A match against another engine's bots, in a terminal."""

from rich.console import Console

from ntuple.report.table import Row

_RIVALS = {2: "one", 3: "two", 4: "three"}


def show_match(match: Row, console: Console) -> None:
    rate, games, players = match["win_rate"], match["games"], match["players"]
    lines = [
        f"{match['player']} won {match['wins']:,} of {games:,} games against "
        f"{_RIVALS[players]} {match['opponent']}: {rate['mean']:.1%} "
        f"({rate['low']:.1%} to {rate['high']:.1%}); {1 / players:.0%} is even."
    ]
    if match["offers"] or match["bot_offers"]:
        lines.append(
            f"In a game it made {match['offers'] / games:.0f} offers and "
            f"{match['counter_offers'] / games:.1f} counter-offers; "
            f"a bot made {match['bot_offers'] / games / (players - 1):.1f} offers."
        )
    if match["capped"] or match["crashed"]:
        lines.append("Counted as not won: {capped} capped, {crashed} crashed.".format_map(match))
    lines.append(
        "Of {decisions:,} decisions, {restricted:,} lacked a legal action in {host} and "
        "{fallbacks:,} needed a fallback.".format_map(match)
    )
    if match["mismatches"] is not None:
        lines.append(f"Our state differed from the host's at {match['mismatches']:,} turn ends.")
    if match["disturbed_games"]:
        lines.append(
            "In {disturbed_games:,} games, the bots made {illegal_moves:,} illegal moves and had "
            "{forced_turns:,} turns ended for them.".format_map(match)
        )
    console.print(*lines, f"Run: {match['run']}", f"Games: {match['games_file']}", sep="\n")
