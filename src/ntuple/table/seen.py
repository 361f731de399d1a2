"""What the browser is told of a game: only what the person's seat sees, until it is over."""

from typing import Any

from ntuple.analysis.position import DEV_NAMES
from ntuple.analysis.results import fields_of
from ntuple.belief.export import SEAT_NAMES
from ntuple.game.action_codes import code_of, named
from ntuple.game.actions import Kind, kind_of, outcome_of, without_outcome
from ntuple.game.board import Board
from ntuple.game.cards import total, unpack
from ntuple.game.move_words import MoveWords
from ntuple.game.rules import Rules
from ntuple.game.state import State, in_setup, setup_placements
from ntuple.game.trades import is_talk
from ntuple.table.course import TableGame

Json = dict[str, Any]


def words_for(board: Board, seat: int) -> MoveWords:
    return MoveWords(board, ["you" if at == seat else name for at, name in enumerate(SEAT_NAMES)])


class SeenLog:
    """The moves as `told` in cards.js takes them. Of the talk, it has only the person's part."""

    def __init__(self, board: Board, rules: Rules, seat: int) -> None:
        self._rules, self._seat, self._words = rules, seat, words_for(board, seat)
        self.moves: list[Json] = []
        self.read = 0  # of them: those before the last move of the person's own turn
        self._offer: list[Json] = []  # the open one, unless the game began with it

    def add(self, before: State, move: int, after: State, chosen: bool) -> None:
        kind, mine = kind_of(move), before["mover"] == self._seat
        if kind == Kind.OFFER and not mine:
            self._offer = [self._entry(before, move, after)]
        elif is_talk(move) and not mine:
            if chosen:
                self.moves += [*self._offer, self._entry(before, move, after)]
        else:
            self.moves.append(self._entry(before, move, after))
        if mine and before["actor"] == self._seat:
            self.read = len(self.moves) - int(after["mover"] == self._seat)

    def _entry(self, before: State, move: int, after: State) -> Json:
        kind, actor, action = kind_of(move), int(before["actor"]), named(without_outcome(move))
        entry = {"actor": actor, "mover": int(before["mover"]), "turn": int(before["turn"])}
        if in_setup(before):  # these count up to -1
            entry["turn"] = setup_placements(after) - 2 * self._rules.players - 1
        if kind == Kind.DISCARD and self._rules.face_down_discards and actor != self._seat:
            return entry | {"kind": "discard", "changes": None}
        seen: Json = {**entry, **fields_of(action), "words": self._words(move), "changes": None}
        if kind != Kind.ROBBER or self._seat in (actor, action.seat):
            hands = zip(before["hand"].tolist(), after["hand"].tolist(), strict=True)
            seen["changes"] = [
                [now - then for then, now in zip(unpack(old), unpack(new), strict=True)]
                for old, new in hands
            ][: self._rules.players]
        if kind == Kind.ROLL:
            seen["roll"] = outcome_of(move)
        if kind == Kind.BUY_DEV and actor == self._seat:
            seen["drawn"] = DEV_NAMES[outcome_of(move)]
        return seen


def seen_game(game: TableGame, seat: int, waits: bool) -> Json:
    state, players, words = game.state, len(game.points), words_for(game.board, seat)
    position = game.position(None if game.over else seat)
    position.pop("seed", None)  # the next game's may follow from it
    legal = game.legal_actions() if waits else []
    return {
        "position": position,
        "actor": game.seat,
        "winner": game.winner,
        "points": game.points,
        "roadLengths": state["road_length"][:players].tolist(),
        "rates": unpack(state["rates"][seat]),
        "deck": total(state["deck"]),
        "legal": [fields_of(action) | {"words": words(code_of(action))} for action in legal],
    }
