"""Where a seat decided something in a stored game, and what else it could have done."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ntuple.arena.hindsight import Hindsight, take_seat
from ntuple.arena.rollouts.roller import Line, Standpoint
from ntuple.belief.keeping import allows
from ntuple.compiler.jit import new_record
from ntuple.game.actions import Action, Kind, action, kind_of, without_outcome
from ntuple.game.board import Board
from ntuple.game.legal import MAX_ACTIONS, is_legal
from ntuple.game.moves import apply_move
from ntuple.game.state import STATE, Phase, State
from ntuple.game.trades import is_talk
from ntuple.players.acting import act, sit_down, watch
from ntuple.players.agent import AGENT, MAX_PLAN
from ntuple.players.interface import install_player
from ntuple.players.search.candidates import weighed_options
from ntuple.players.search.decision import NONE
from ntuple.players.search.player import Search

KINDS = ("opening", "robber", "builds", "cards", "trades", "discards")
_KIND_OF_PHASE = {
    Phase.SETUP_SETTLEMENT: "opening",
    Phase.SETUP_ROAD: "opening",
    Phase.BEFORE_ROLL: "cards",
    Phase.ROBBER: "robber",
    Phase.DISCARD: "discards",
    Phase.ANSWER: "trades",
    Phase.CHOOSE_PARTNER: "trades",
}
# What follows these is not the seat's to say.
_UNFORESEEN = (Kind.END_TURN, Kind.ROLL, Kind.BUY_DEV, Kind.ROBBER)
# A seat may stop after one of these to make offers. The other choices then do so too.
_CARDS_FOR_THE_HAND = (Kind.YEAR_OF_PLENTY, Kind.MONOPOLY)
# These are always tried, whatever the search lists.
_PLAIN_LINES = {
    Phase.BEFORE_ROLL: [(int(Kind.ROLL),), (int(Kind.KNIGHT),)],
    Phase.ANSWER: [(int(Kind.DECLINE),)],
    Phase.CHOOSE_PARTNER: [(int(Kind.WITHDRAW),)],
}


def spans_of(game: Hindsight, seat: int, all_offers: bool) -> Iterator[range]:
    """The moves of each decision. It ends where the seat learns something, or plays a knight."""
    moves, actors, start = game.moves.tolist(), game.states["actor"].tolist(), 0
    while start < len(moves):
        stop = start + 1
        if actors[start] == seat:
            while stop < min(len(moves), start + MAX_PLAN) and _goes_on(game, stop):
                stop += 1
            won = game.states["winner"][stop] == seat and kind_of(moves[stop - 1]) != Kind.BUY_DEV
            if not won and (all_offers or _moves_cards(moves, start, seat)):
                yield range(start, stop)
        start = stop


def kind_of_decision(state: State, played: Line, preferred: Line) -> str:
    if kind := _KIND_OF_PHASE.get(Phase(state["phase"])):
        return kind
    if Kind.OFFER in (kind_of(played[0]), kind_of(preferred[0])):
        return "trades"
    one, other = (
        [move for move in line if Kind.KNIGHT <= kind_of(move) <= Kind.MONOPOLY]
        for line in (played, preferred)
    )
    return "cards" if one != other or (one and played == preferred) else "builds"


class Follower:
    """A search that watches a stored game from one seat, and lists the choices there."""

    def __init__(self, search: Search, game: Hindsight, seat: int) -> None:
        self._game, self._agent, self._watched = game, new_record(AGENT), 0
        self._kept_alive = install_player(search, self._agent, seat)
        self._offers, self._seen = search.settings.offers, new_record(STATE)
        sit_down(self._agent, game.board)
        take_seat(self._agent.belief, game.board, game.states[0], self._seen)

    def advance(self, move: int) -> Standpoint:
        """To the position before that move."""
        board, states, moves = self._game.board, self._game.states, self._game.moves
        for index in range(self._watched, move):
            watch(self._agent, board, states[index], moves[index], states[index + 1])
        self._watched = move
        return Standpoint(self._agent.belief, board, states[move])

    def choices(self, span: range, others: int, key: int) -> list[Line]:
        """What was played, and then up to so many of the search's best that end otherwise.

        There are none where another engine has allowed what our rules do not.
        """
        belief, board, state = self.advance(span.start)
        played = tuple(without_outcome(move) for move in self._game.moves[span].tolist())
        if not (allows(belief, state) and outcome_of_line(board, state, played)):
            return []
        lines: dict[bytes, Line] = {}
        listed = self._listed(board, state, kind_of(played[0]) == Kind.OFFER, key)
        if kind_of(played[-1]) in _CARDS_FOR_THE_HAND:
            listed = [_up_to_a_card(line) for line in listed]
        # A line that only goes on from the played one is the seat's next decision.
        for line in (played, *(line for line in listed if line[: len(played)] != played)):
            if len(lines) <= others and (found := outcome_of_line(board, state, line)):
                lines.setdefault(*found)
        return list(lines.values())

    def _listed(self, board: Board, state: State, may_offer: bool, key: int) -> list[Line]:
        """A seat that has stopped making offers may well have tried ours, so we add none."""
        agent, phase = self._agent, Phase(state["phase"])
        agent.memory["turn"], agent.settings["offers"] = NONE, self._offers if may_offer else 0
        think = partial(act, agent, board, state, key, 0, self._seen)
        listed = [option.actions for option in weighed_options(agent, phase, think)]
        return [*_PLAIN_LINES.get(phase, ()), *listed]


def outcome_of_line(board: Board, state: State, line: Line) -> tuple[bytes, Line] | None:
    """What tells it from lines that end otherwise, and its part up to a win or a knight.

    None if it is not legal.
    """
    state, scratch, last = state.copy(), np.empty(MAX_ACTIONS, np.int64), b""
    for made, move in enumerate(line, 1):
        if not is_legal(board, state, move, scratch):
            return None
        if kind_of(move) in _UNFORESEEN:
            last = str(move).encode()
        else:
            apply_move(board, state, move)
        if last or move == Kind.KNIGHT or state["phase"] == Phase.OVER:
            line = line[:made]
            break
    return b"".join([*(state[name].tobytes() for name in STATE.names or ()), last]), line


def _up_to_a_card(line: Line) -> Line:
    return line[:1] if kind_of(line[0]) in _CARDS_FOR_THE_HAND else line


def _goes_on(game: Hindsight, index: int) -> bool:
    """Whether this move belongs to the same decision as the one before."""
    before, now, last = game.states[index - 1], game.states[index], kind_of(game.moves[index - 1])
    if last in _UNFORESEEN or last == Kind.KNIGHT or last >= Kind.OFFER:
        return False
    if last == Kind.MONOPOLY and game.board["face_down_discards"]:
        return False
    if before["phase"] == Phase.DISCARD:
        return bool(now["phase"] == Phase.DISCARD and now["actor"] == before["actor"])
    return bool(before["phase"] != Phase.SETUP_ROAD and kind_of(game.moves[index]) != Kind.OFFER)


def _moves_cards(moves: list[Action], index: int, seat: int) -> bool:
    """Of a negotiation, only the closing of a trade does, and the answer that it takes up."""
    if not is_talk(moves[index]):
        return True
    if kind_of(moves[index]) not in (Kind.ACCEPT, Kind.COUNTER):
        return False
    answers = (Kind.ACCEPT, Kind.COUNTER, Kind.DECLINE)
    closing = next((move for move in moves[index:] if kind_of(move) not in answers), None)
    return closing == action(Kind.CONFIRM, seat, 0)
