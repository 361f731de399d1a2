"""A game's timeline laid out as a lane for each seat, with its board and its tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ntuple.belief.export import SEAT_NAMES
from ntuple.report.axis import Axis
from ntuple.report.board_figure import SEAT_COLOURS, board_svg
from ntuple.report.table import Column, Table
from ntuple.report.timeline import AWARDS, Event, Happening, Timeline


@dataclass(frozen=True)
class Lane:
    name: str
    colour: str
    player: str
    points: int  # public, at the end
    won: bool
    chances: list[float]  # at the start of each turn
    robs: list[Event]
    robbed: list[Event]
    blocked: list[Event]
    awards: list[tuple[str, int, int]]  # each with the turns in which it was taken and given up


@dataclass(frozen=True)
class GameFigure:
    axis: Axis
    lanes: list[Lane]
    board: str  # SVG, which holds no user's text
    tables: list[Table]


def game_figure(game: Timeline, players: Sequence[str]) -> GameFigure:
    """`players` says who sat in each seat."""
    lanes = [_lane(game, seat, player) for seat, player in enumerate(players)]
    tables = [_event_table(game, len(lanes))]
    if game.chances is not None:
        columns = [Column(lane.name, lane.name.title(), "{:.0%}") for lane in lanes]
        rows = [
            {"turn": turn, **{lane.name: lane.chances[turn] for lane in lanes}}
            for turn in range(len(game.chances))
        ]
        note = "The leaf's estimates at the start of each turn. They draw on each seat's own cards."
        tables.append(Table("win_chances", "Win chances", [_TURN, *columns], rows, note))
    axis = Axis.over([0, game.turns], "{:.0f}", margin=0)
    return GameFigure(axis, lanes, board_svg(game.board, game.end), tables)


_TURN = Column("turn", "Turn", "{}")


def _lane(game: Timeline, seat: int, player: str) -> Lane:
    robberies = [event for event in game.events if event.what is Happening.ROBBER]
    return Lane(
        name=SEAT_NAMES[seat],
        colour=SEAT_COLOURS[seat],
        player=player,
        points=int(game.end["points"][seat]),
        won=game.end["winner"] == seat,
        chances=[] if game.chances is None else game.chances[:, seat].tolist(),
        robs=[event for event in robberies if event.seat == seat],
        robbed=[event for event in robberies if event.rival == seat],
        blocked=[e for e in game.events if e.what is Happening.BLOCKED and e.seat == seat],
        awards=list(_held(game, seat)),
    )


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
