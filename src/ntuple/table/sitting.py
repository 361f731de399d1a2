"""One game between a person and bots. It is for one thread at a time."""

from collections.abc import Sequence
from typing import Any

from ntuple.errors import UserError
from ntuple.game.action_codes import named
from ntuple.game.actions import Kind, kind_of
from ntuple.game.named_actions import Action
from ntuple.game.state import Phase
from ntuple.players.interface import Player
from ntuple.table.course import TableGame, course_of
from ntuple.table.offers import is_put
from ntuple.table.saved import Saved, TakenBack
from ntuple.table.seen import SeenLog


class Sitting:
    def __init__(self, saved: Saved, bot: Player, offers: int) -> None:
        record, course = saved.record, course_of(saved.record)
        self._saved, self.bot, self._offers = saved, bot, offers
        self.number, self.seat, self.rules = saved.number, record.seat, record.rules
        self.decisions, self.declining = list(record.decisions), saved.declining
        self.taken_back, self.hints = record.taken_back, record.hints
        self.game = TableGame.after(record, record.moves, bot, record.seed, [])
        self.log = SeenLog(course.board, record.rules, record.seat)
        self._turns = course.states["turn"][:-1].tolist()  # in which each move was made
        chosen = set(record.decisions)
        for index, move in enumerate(record.moves):
            before, after = course.states[index : index + 2]
            self.log.add(before, move, after, index in chosen)

    @property
    def stamp(self) -> str:
        """No two positions at one table have the same."""
        return f"{self.number}-{len(self.taken_back)}-{len(self.game.moves)}"

    @property
    def waits(self) -> bool:
        """For the person."""
        game = self.game
        if game.over or game.seat != self.seat:
            return False
        if game.state["phase"] != Phase.ANSWER:
            return True
        return not self.declining and is_put(game.state, self.rules, self._asked(), self._offers)

    def saved(self) -> Saved:
        now: dict[str, Any] = {"moves": tuple(self.game.moves), "decisions": tuple(self.decisions)}
        now |= {"taken_back": self.taken_back, "hints": self.hints}
        record = self._saved.record.model_copy(update=now)
        where = {"turn": self.game.turn, "over": self.game.over}
        return self._saved.model_copy(
            update={"record": record, "declining": self.declining, **where}
        )

    def choose(self, actions: Sequence[Action], declining: bool = False) -> None:
        """The person's. All are made, or none."""
        if not self.waits:
            raise UserError("It is not your move.")
        if len(actions) > 1 and any(action.kind != "discard" for action in actions):
            raise UserError("Only discards can be made several at a time.")
        codes = self.game.line_of(actions)
        self.decisions.append(len(self.game.moves))
        for code in codes:
            self.make(named(code), chosen=True)
        self.declining = declining or (self.declining and self.game.state["mover"] != self.seat)

    def unasked_action(self) -> Action:
        """A bot's, which may take long, or the refusal of an offer that is not put."""
        return Action("decline") if self.game.seat == self.seat else self.game.suggest()

    def make(self, action: Action, chosen: bool = False) -> None:
        before = self.game.state.copy()
        self.game.play(action)
        self._turns.append(int(before["turn"]))
        self.log.add(before, self.game.moves[-1], self.game.state, chosen)

    def without_last_decision(self) -> "Sitting":
        if self.game.over or not self.decisions:
            raise UserError("There is no move to take back.")
        saved, at = self.saved(), self.decisions[-1]
        moves = saved.record.moves
        undone = TakenBack(at=at, turn=self._turns[at], moves=moves[at:])
        earlier = {"moves": moves[:at], "decisions": tuple(self.decisions[:-1])}
        record = saved.record.model_copy(
            update=earlier | {"taken_back": (*self.taken_back, undone)}
        )
        return Sitting(Saved(number=self.number, record=record), self.bot, self._offers)

    def _asked(self) -> list[int]:
        turns, players = [], self.rules.players
        own_turn = self.game.turn - (self.game.turn - self.seat) % players
        for at in reversed(self.decisions):
            if self._turns[at] <= own_turn:
                break
            if kind_of(self.game.moves[at]) in (Kind.ACCEPT, Kind.DECLINE, Kind.COUNTER):
                turns.append(self._turns[at])
        return turns
