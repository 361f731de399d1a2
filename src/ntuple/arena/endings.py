"""The positions in which a turn may end, over the cards that it may steal or draw."""

from collections.abc import Sequence

import numpy as np

from ntuple.arena.loop import TABLE, make_move, next_move
from ntuple.belief.engine import SEARCH_CAP
from ntuple.belief.ledger import LEDGER, WORLD, ledger_at, live_world
from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Array, Record, jit, new_record, record_type
from ntuple.game.actions import (
    NO_VICTIM,
    Action,
    Kind,
    kind_of,
    second_of,
    with_outcome,
    without_outcome,
)
from ntuple.game.board import Board
from ntuple.game.cards import KINDS, Cards, count, total
from ntuple.game.chance import resolve
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import STATE, Phase, State
from ntuple.game.streams import Stream, draw
from ntuple.leaves.why.judge import Endings

AVERAGED_CARDS = 2
"""Any further card of one turn comes as the seed deals it, as the dice do."""
_MOST_ENDINGS = KINDS**AVERAGED_CARDS

_WORK = record_type(
    # The table as it stood, with its seats' beliefs
    table=TABLE,
    ledgers=(LEDGER, MAX_SEATS),
    worlds=(WORLD, (MAX_SEATS, SEARCH_CAP + 1)),
    stops_at_roll=np.bool_,
    # The random cards of the turn at hand, and the piles that they come from
    cards=(np.int64, AVERAGED_CARDS),
    piles=(np.int64, AVERAGED_CARDS),
)


class TurnEnder:
    """For one thread."""

    def __init__(self, table: Record, board: Board, stops_at_roll: bool = False) -> None:
        """`stops_at_roll` ends a turn that has not been rolled just before its roll."""
        self._table, self._board, self._work = table, board, new_record(_WORK)
        self._work["stops_at_roll"] = stops_at_roll

    def __call__(self, actions: Sequence[Action]) -> Endings:
        """Make `actions`, let the players finish the turn, and put the table back as it was.

        Whichever cards come, the actions must be legal. In the opening a turn is one placement.
        """
        states, chances = np.empty(_MOST_ENDINGS, STATE), np.empty(_MOST_ENDINGS)
        forced = np.array(actions, np.int64)
        found = _all_endings(self._table, self._board, self._work, forced, states, chances)
        return Endings(states[:found], chances[:found])


@jit
def _all_endings(
    table: Record, board: Board, work: Record, forced: Array, states: Array, chances: Array
) -> int:
    """The cards count up as the digits of a number do, passing over those that a pile lacks."""
    _save(table, work)
    work.cards.fill(0)
    found, place = 0, 0
    while place >= 0:
        met = _finish_turn(table, board, work, forced)
        assign(states[found], table.state)
        _restore(table, work)
        chances[found] = 1.0
        for each in range(met):
            chances[found] *= count(work.piles[each], work.cards[each]) / total(work.piles[each])
        found, place = found + 1, met - 1
        while place >= 0:
            work.cards[place] = _first_card(work.piles[place], work.cards[place] + 1)
            if work.cards[place] < KINDS:
                break
            work.cards[place] = 0
            place -= 1
    return found


@jit
def _finish_turn(table: Record, board: Board, work: Record, forced: Array) -> int:
    """Returns how many of `work.cards` it took."""
    state, made, met, ended = table.state, 0, 0, False
    while not ended:
        if made < len(forced):
            move = resolve(state, forced[made], draw(table.seed, Stream.CHANCE))
        else:
            move = next_move(table, board)
        if work.stops_at_roll and kind_of(move) == Kind.ROLL:
            break
        pile = takes_at_random(state, move)
        if pile and met < AVERAGED_CARDS:
            work.cards[met], work.piles[met] = _first_card(pile, work.cards[met]), pile
            move = with_outcome(without_outcome(move), work.cards[met])
            met += 1
        ended = move == Kind.END_TURN or state.phase == Phase.SETUP_ROAD
        make_move(table, board, move)
        ended |= state.phase == Phase.OVER
        made += 1
    return met


@jit
def takes_at_random(state: State, move: Action) -> Cards:
    """The pile from which a move takes a card, or 0."""
    if kind_of(move) == Kind.BUY_DEV:
        return state.deck
    if kind_of(move) == Kind.ROBBER and second_of(move) != NO_VICTIM:
        return state.hand[second_of(move)]
    return 0


@jit
def _first_card(pile: Cards, card: int) -> int:
    """From this kind on. KINDS if there is none."""
    while card < KINDS and not count(pile, card):
        card += 1
    return card


@jit
def _save(table: Record, work: Record) -> None:
    assign(work.table, table)
    for seat in range(MAX_SEATS):
        if table.agents[seat].belief.reset:
            ledger = ledger_at(table.agents[seat].belief.memory)
            assign(work.ledgers[seat], ledger)
            for index in range(ledger.worlds):
                assign(work.worlds[seat, index], live_world(ledger, index))


@jit
def _restore(table: Record, work: Record) -> None:
    assign(table, work.table)
    for seat in range(MAX_SEATS):
        if table.agents[seat].belief.reset:
            ledger = ledger_at(table.agents[seat].belief.memory)
            assign(ledger, work.ledgers[seat])
            for index in range(ledger.worlds):
                assign(live_world(ledger, index), work.worlds[seat, index])
