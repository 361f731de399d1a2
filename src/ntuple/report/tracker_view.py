"""A tracker's summary for a terminal."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ntuple.belief.events import RESOURCE_NAMES
from ntuple.belief.log import printable
from ntuple.belief.summary import BUILDS, Holding, Summary
from ntuple.belief.tracker import describe_cards


def tracker_view(summary: Summary) -> RenderableType:
    deck = summary.deck
    unseen = ", ".join(f"{n} {card.replace('_', ' ')}" for card, n in deck.unseen.items() if n)
    return Group(
        _headline(summary),
        _hands(summary),
        Text(),
        _odds(summary),
        Text(),
        Text(f"Development cards left to buy: {deck.left}"),
        Text(f"Not yet seen: {unseen or 'none'}"),
        Text(),
        _dice(summary),
    )


def percent(chance: float) -> str:
    """Never rounds a doubt away."""
    if chance in (0, 1):
        return "100%" if chance else "-"
    return "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"


def _headline(summary: Summary) -> Text:
    after = f"After event {summary.events:,}: "
    if summary.exact:
        return Text(f"{after}exact, {summary.worlds:,} world{'s' * (summary.worlds > 1)}")
    return Text(f"{after}NOT EXACT. Sure cards are sure; chances are estimates.", "bold yellow")


def _table(text_columns: list[str], number_columns: list[str]) -> Table:
    table = Table(box=None, pad_edge=False, collapse_padding=True)
    for heading in text_columns:
        table.add_column(heading, overflow="fold")
    for heading in number_columns:
        table.add_column(heading, justify="right", overflow="fold")
    return table


def _name(name: str) -> Text:
    return Text(printable(name), "bold")


def _hands(summary: Summary) -> Table:
    table = _table(["player", "cards", "for sure", "chance of 1 more, 2 more, ..."], [])
    for name, hand in summary.hands.items():
        player = summary.players[name]
        table.add_row(
            _name(name),
            "-".join(map(str, sorted({player.min_cards, player.max_cards}))),
            describe_cards([holding.min for holding in hand.values()]) or "-",
            ", ".join(_possible(key, held) for key, held in hand.items() if held.at_least) or "-",
        )
    return table


def _possible(resource: str, holding: Holding) -> str:
    chances = [percent(chance) for chance in holding.at_least.values()]
    if (slim := chances.count("<1%")) > 1:
        chances[-slim:] = [f"<1%(x{slim})"]
    return " ".join([resource, *chances])


def _odds(summary: Summary) -> Table:
    first_build, *builds = BUILDS
    first_resource, *resources = RESOURCE_NAMES
    table = _table(
        ["\nplayer"],
        [
            f"affords\n{first_build}",
            *(f"\n{build}" for build in builds),
            f" steal\n{first_resource}",
            *(f"\n{resource}" for resource in resources),
            "  dev\ncards",
            "hidden\npoints",
        ],
    )
    for name, player in summary.players.items():
        chances = map(percent, [*player.affords.values(), *player.steal.values()])
        table.add_row(_name(name), *chances, str(player.dev_cards), f"{player.hidden_points:.2f}")
    return table


def _dice(summary: Summary) -> Table:
    table = _table(["dice"], [f"{total:4}" for total in summary.dice])
    table.add_row("rolled", *(str(count.seen) for count in summary.dice.values()))
    table.add_row("expected", *(f"{count.expected:.1f}" for count in summary.dice.values()))
    return table
