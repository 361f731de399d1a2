"""Where the compiled game leaves what a bot's seat sees, and finds the bot's answer."""

from dataclasses import replace

import numpy as np

from ntuple.belief.engine import SEARCH_CAP, TRACKER
from ntuple.belief.interface import Belief
from ntuple.belief.ledger import BOUNDS, WORLD, ledger_at, live_world, memory_type, open_ledger
from ntuple.compiler.callback import call_python
from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Record, jit, record_type
from ntuple.compiler.pointers import array_reader, record_reader
from ntuple.game.actions import Action, Kind, kind_of, second_of, without_outcome
from ntuple.game.board import BOARD, Board
from ntuple.game.cards import excess
from ntuple.game.legal import MAX_ACTIONS, legal_actions
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import STATE, Phase, State, observe
from ntuple.players.agent import DECIDE, WATCH, Agent

_NOTES = 64

NOTE = record_type(move=np.int64, before=STATE, after=STATE)
"""A move as the seat saw it. The hands hold only what each seat gave up, and then gained."""
SHEET = record_type(
    board=BOARD,
    seen=STATE,
    # Of the seat's ledger
    sure=(np.int64, MAX_SEATS),
    spread=(np.int64, MAX_SEATS),
    worlds=np.int64,
    bounds=BOUNDS,
)
_HEAD = record_type(
    games=np.int64,  # begun at this desk
    key=np.int64,
    legal=np.int64,  # how many of each of these
    worlds=np.int64,
    notes=np.int64,
)
DESK = record_type(
    tracker=memory_type(SEARCH_CAP),  # first, so that the desk is the belief's memory
    ask=np.int64,  # the ids of two Python functions
    collect=np.int64,
    seed_address=np.int64,  # or 0
    seed=np.int64,
    answer=np.int64,
    head=_HEAD,
    sheet=SHEET,
    legal=(np.int64, MAX_ACTIONS),
    worlds=(WORLD, SEARCH_CAP + 1),
    notes=(NOTE, _NOTES),
)
_desk_at, _integers_at = record_reader(DESK), array_reader(np.int64)


def install_desk(agent: Agent) -> np.ndarray:
    """An array of one DESK, whose `ask` and `collect` are still to be set."""
    agent["decide"], agent["watch"] = DECIDE.address(_decide), WATCH.address(_watch)
    tracker = replace(TRACKER, memory=DESK, reset=_begin_game)
    return tracker.install(agent["belief"], int(agent["seat"]))


@jit
def _begin_game(belief: Belief, board: Board) -> None:
    open_ledger(belief.memory, SEARCH_CAP)
    desk = _desk_at(belief.memory)
    desk.head.games += 1
    desk.head.notes = 0
    if desk.seed_address:
        desk.seed = _integers_at(desk.seed_address)[0]


@jit
def _decide(agent: Agent, board: Board, seen: State) -> Action:
    desk, ledger = _desk_at(agent.belief.memory), ledger_at(agent.belief.memory)
    head, sheet = desk.head, desk.sheet
    assign(sheet.board, board)
    assign(sheet.seen, seen)
    assign(sheet.bounds, ledger.bounds)
    for seat in range(MAX_SEATS):
        sheet.sure[seat], sheet.spread[seat] = ledger.sure[seat], ledger.spread[seat]
    head.worlds = sheet.worlds = ledger.worlds
    for index in range(ledger.worlds):
        assign(desk.worlds[index], live_world(ledger, index))
    head.key, head.legal = agent.key, legal_actions(board, seen, desk.legal)
    call_python(desk.ask)
    head.notes = 0
    return desk.answer


@jit
def _watch(agent: Agent, board: Board, before: State, move: Action, after: State) -> None:
    desk = _desk_at(agent.belief.memory)
    _take_note(board, agent.seat, before, move, after, desk.notes[desk.head.notes])
    desk.head.notes += 1
    if desk.head.notes == _NOTES or after.phase == Phase.OVER:
        call_python(desk.collect)
        desk.head.notes = 0


@jit
def _take_note(
    board: Board, seat: int, before: State, move: Action, after: State, note: Record
) -> None:
    observe(board, before, seat, note.before)
    observe(board, after, seat, note.after)
    kind, own = kind_of(move), before.actor == seat
    steals_unseen = kind == Kind.ROBBER and not own and second_of(move) != seat
    discards_unseen = kind == Kind.DISCARD and not own and board.face_down_discards
    note.move = move
    if steals_unseen or (kind == Kind.BUY_DEV and not own):
        note.move = without_outcome(move)
    elif discards_unseen:
        note.move = Kind.DISCARD
    for each in range(MAX_SEATS):
        old, new = before.hand[each], after.hand[each]
        if steals_unseen or discards_unseen:
            old = new
        note.before.hand[each], note.after.hand[each] = excess(old, new), excess(new, old)
