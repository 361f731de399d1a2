"""A game's timeline laid out as a lane for each seat, with its tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ntuple.belief.export import SEAT_NAMES
from ntuple.report.board_figure import SEAT_COLOURS
from ntuple.report.page_figure import (
    BLUE,
    INK,
    MUTED,
    PALE_BLUE,
    RULE,
    TOOLTIP,
    VERMILION,
    WASH,
    bare_axes,
    drawn_name,
    round_ticks,
)
from ntuple.report.table import Column, Table
from ntuple.report.timeline import AWARDS, Happening, Timeline

# Each mark of a lane, by its words in the legend.
_MARKS: dict[str, dict[str, Any]] = {
    "win chance, by the leaf": {"color": BLUE},
    "an even chance": {"color": MUTED, "linestyle": ":", "linewidth": 1},
    "moved the robber": {"color": INK, "marker": "^", "linestyle": ""},
    "was robbed": {"color": VERMILION, "marker": "x", "mew": 1.8, "linestyle": ""},
    "production lost, by cards": {"color": VERMILION, "marker": "|", "mew": 3.5, "linestyle": ""},
    "first changed move": {"color": VERMILION, "linestyle": "--"},
    "holds Longest Road": {"color": INK, "linewidth": 3.5, "solid_capstyle": "butt"},
    "holds Largest Army": {"color": BLUE, "linewidth": 3.5, "dashes": (0.8, 0.5)},
}
# A win chance runs from 0 to 1, and the other marks lie below it.
_ROBBERIES, _LOSSES, _FLOOR = -0.15, -0.38, -0.75
_AWARD_HEIGHTS = dict(zip(AWARDS.values(), (-0.6, -0.7), strict=True))
_TURN = Column("turn", "Turn", "{}")


@dataclass(frozen=True)
class Lane:
    name: str
    colour: str
    player: str
    points: int  # public, at the end
    won: bool
    cards_lost: int
    plot: Axes


@dataclass(frozen=True)
class GameFigure:
    game: Timeline
    changed_turn: int
    lanes: list[Lane]
    legend: Axes
    tables: list[Table]

    def whole(self) -> Figure:
        """All lanes in one, with their names."""
        figure = Figure(figsize=(6.5, 1.4 * len(self.lanes)))
        column = figure.subplots(len(self.lanes), sharex=True, gridspec_kw={"hspace": 0.35})
        for seat, (axes, lane) in enumerate(zip(column, self.lanes, strict=True)):
            _draw_lane(axes, self.game, seat, self.changed_turn)
            title = f"{lane.name.title()}: {drawn_name(lane.player)}" + ", the winner" * lane.won
            axes.set_title(title, loc="left", size=10)
            axes.set_frame_on(False)
            axes.tick_params(length=0, labelsize=9, grid_color=RULE)
        column[-1].set_xlabel("turn", size=9)
        place = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.5), "ncols": 3}
        column[-1].legend(handles=_keys(self.lanes), frameon=False, fontsize=9, **place)
        return figure


def game_figure(game: Timeline, players: Sequence[str], changed_turn: int) -> GameFigure:
    """`players` says who sat in each seat. A `changed_turn` below 0 is not marked."""
    lanes = [_lane(game, seat, player, changed_turn) for seat, player in enumerate(players)]
    tables = [_event_table(game, len(lanes))]
    if game.chances is not None:
        names = [lane.name for lane in lanes]
        columns = [Column(name, name.title(), "{:.0%}") for name in names]
        rows = [
            {"turn": turn, **dict(zip(names, chances, strict=True))}
            for turn, chances in enumerate(game.chances.tolist())
        ]
        note = "The leaf's estimates at the start of each turn. They draw on each seat's own cards."
        tables.append(Table("win_chances", "Win chances", [_TURN, *columns], rows, note))
    return GameFigure(game, changed_turn, lanes, _legend(lanes), tables)


def _lane(game: Timeline, seat: int, player: str, changed_turn: int) -> Lane:
    last, top = seat == game.board["players"] - 1, 0 if game.chances is None else 1
    axes = bare_axes(450, 54 * (top - _FLOOR) + 18 * last, left=40, bottom=18 * last)
    if last:
        axes.annotate("turn", (0, 4), xycoords="figure points", color=MUTED, size=11)
    lost = _draw_lane(axes, game, seat, changed_turn)
    points, won = int(game.end["points"][seat]), int(game.end["winner"]) == seat
    return Lane(SEAT_NAMES[seat], SEAT_COLOURS[seat], player, points, won, lost, axes)


def _draw_lane(axes: Axes, game: Timeline, seat: int, changed_turn: int) -> int:
    """Returns the cards of production that the seat lost."""
    top = 0 if game.chances is None else 1
    axes.set(xlim=(0, game.turns), ylim=(_FLOOR, top), yticks=[0, 1] * top)
    axes.xaxis.set_major_locator(round_ticks(integer=True))
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.grid(axis="x")

    def mark(words: str, turns: Any, heights: Any, tooltip: str = "", **style: Any) -> None:
        tip = TOOLTIP + (tooltip or words)
        axes.plot(turns, heights, label=words, gid=tip, **_MARKS[words], **style)

    if game.chances is not None:
        chances = game.chances[:, seat]
        axes.axhspan(0, 1, color=WASH, linewidth=0)
        axes.fill_between(range(len(chances)), chances, color=PALE_BLUE, linewidth=0)
        mark("an even chance", [0, game.turns], [1 / game.board["players"]] * 2)
        mark("win chance, by the leaf", range(len(chances)), chances)
    if changed_turn >= 0:
        mark("first changed move", [changed_turn + 0.5] * 2, [_FLOOR, top])
    for award, start, end in _held(game, seat):
        span, height = [start + 0.5, min(end + 0.5, game.turns)], _AWARD_HEIGHTS[award]
        mark(f"holds {award}", span, [height] * 2, f"{award}, from turn {start}")
    lost = 0
    for event in game.events:
        turn, where = event.turn + 0.5, f"turn {event.turn}, {event.subject}"
        if event.what is Happening.ROBBER and seat in (event.seat, event.rival):
            words = "moved the robber" if seat == event.seat else "was robbed"
            mark(words, turn, _ROBBERIES, f"{where}: {words}")
        elif event.what is Happening.BLOCKED and event.seat == seat and (cards := event.cards):
            lost += cards
            mark("production lost, by cards", turn, _LOSSES, f"{where}: lost {cards}", ms=4 * cards)
    return lost


def _keys(lanes: Sequence[Lane]) -> list[Line2D]:
    drawn = {line.get_label() for lane in lanes for line in lane.plot.lines}
    return [Line2D([], [], label=words, **_MARKS[words]) for words in _MARKS if words in drawn]


def _legend(lanes: Sequence[Lane]) -> Axes:
    keys = _keys(lanes)
    axes = bare_axes(288, 19 * len(keys) + 8)
    axes.legend(handles=keys, loc="upper left", frameon=False, fontsize=12, labelcolor=MUTED)
    return axes


def _held(game: Timeline, seat: int) -> Iterator[tuple[str, int, int]]:
    for award in AWARDS.values():
        changes = [event for event in game.events if event.subject == award]
        ends = [*(event.turn for event in changes), game.turns][1:]
        for event, end in zip(changes, ends, strict=True):
            if event.what is Happening.TOOK and event.seat == seat:
                yield award, event.turn, end


def _event_table(game: Timeline, players: int) -> Table:
    rows = [
        {
            "turn": event.turn,
            "seat": SEAT_NAMES[event.seat],
            "event": event.what.value,
            "subject": event.subject,
            "rival": None if event.rival is None else SEAT_NAMES[event.rival],
            "cards": event.cards,
            "public_points": ", ".join(map(str, event.points)),
        }
        for event in game.events
    ]
    columns = [
        _TURN,
        Column("seat", "Seat"),
        Column("event", "Event"),
        Column("subject", "Hex or award"),
        Column("rival", "Rival"),
        Column("cards", "Cards lost"),
        Column("public_points", "Public points"),
    ]
    note = (
        "The rival is the seat that was robbed, that had placed the robber, or that held the "
        f"award. Points are those of {', '.join(SEAT_NAMES[:players])}."
    )
    return Table("timeline", "Public events", columns, rows, note)
