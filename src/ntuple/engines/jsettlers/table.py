"""A game of JSettlers' in our engine: its moves, with guesses for the cards that we do not see."""

from collections.abc import Callable

from ntuple.engines.jsettlers.guesses import Disagreement, HiddenDraws, turn_up
from ntuple.engines.offers import talk
from ntuple.game.actions import (
    NO_VICTIM,
    Action,
    Kind,
    action,
    cards_in,
    first_of,
    kind_of,
    offer,
    second_of,
    with_outcome,
)
from ntuple.game.board import Board
from ntuple.game.cards import (
    FULL_BANK,
    Cards,
    nth_card,
    one,
)
from ntuple.game.moves import apply_move
from ntuple.game.refusals import CARD_OF, COSTS, DUE
from ntuple.game.state import AWARD_POINTS, NOBODY, Phase, State, new_state
from ntuple.game.trades import MAX_OFFERS, counter
from ntuple.game.transcripts import Transcriber

Witness = Callable[[State, Action, State], None]
_NEVER = 99  # points


class Table:
    """Between moves its state is never within a negotiation, since JSettlers has no such phase."""

    def __init__(self, board: Board, me: int, witness: Witness) -> None:
        self.board, self.me, self._tell = board, me, witness
        self._endless = board.copy()
        self._endless["points_to_win"] = _NEVER  # the host names the winner; guesses must not
        self.state = new_state(board)
        self.hidden = HiddenDraws(self.state)
        self.offer: Action | None = None  # the mover's, while it stands
        self._transcriber = Transcriber(board, endless_bank=True, guessed=True)

    def play(self, kind: Kind, first: int = 0, second: int = 0, outcome: int = 0) -> None:
        """A move of the mover's, all of which we see."""
        state, seat = self.state, int(self.state.mover)
        if kind in COSTS and state.phase == Phase.MAIN:
            self.hidden.holds(seat, COSTS[kind])
        elif kind == Kind.BANK_TRADE:
            self.hidden.holds(seat, cards_in(first))
        if kind == Kind.BUY_DEV:
            turn_up(state, self.me, None, outcome)
        elif kind in CARD_OF and seat != self.me:
            turn_up(state, self.me, seat, CARD_OF[kind])
        self._apply(seat, with_outcome(action(int(kind), first, second), outcome))

    def buy_unseen(self) -> None:
        self.play(Kind.BUY_DEV, outcome=nth_card(self.state.deck, 0))

    def rob(self, tile: int, victim: int = NO_VICTIM, kind: int | None = 0) -> None:
        """`kind` is None for a card that we do not see."""
        if victim != NO_VICTIM and kind is not None:
            self.hidden.holds(victim, one(kind))
        stolen = self.hidden.guess(victim) if kind is None else kind
        self.play(Kind.ROBBER, tile, victim, stolen)
        if kind is None:
            self.hidden.note(victim, int(self.state.mover), stolen)

    def discard(self, seat: int, kind: int | None) -> None:
        """All seats discard at once, so any may come first."""
        if not self.state.to_discard[seat]:
            raise Disagreement(f"seat {seat} discards, and has no card to discard")
        if kind is not None:
            self.hidden.holds(seat, one(kind))
        given = self.hidden.guess(seat) if kind is None else kind
        self._apply(seat, action(int(Kind.DISCARD), given, 0))
        if kind is None:
            self.hidden.note(seat, None, given)

    def break_off(self, rolled: bool) -> None:
        """The host has ended a phase early, as when it forces a turn to end."""
        state = self.state
        state.phase = Phase.MAIN if rolled else Phase.BEFORE_ROLL
        state.rolled, state.actor, state.free_roads, state.to_discard = rolled, state.mover, 0, 0

    def award(self, name: str, holder: int) -> None:
        for seat, points in ((self.state[name], -AWARD_POINTS), (holder, AWARD_POINTS)):
            if seat != NOBODY:
                self.state.points[seat] += points
        self.state[name] = holder

    def make_offer(self, given: Cards, taken: Cards) -> None:
        mover = int(self.state.mover)
        self.hidden.holds(mover, given)
        self.offer = offer(given, taken)
        self._talk(self.state.copy(), self.offer, (mover + 1) % self.board.players)
        self.count_offer()

    def count_offer(self) -> None:
        self.state.offers = min(self.state.offers + 1, MAX_OFFERS)

    def answer(self, seat: int, move: Action) -> None:
        """A rival's ACCEPT, DECLINE or COUNTER."""
        if kind_of(move) == Kind.COUNTER:
            self.hidden.holds(seat, cards_in(first_of(move)))
        self._talk(self.asking(seat), move, None)

    def asking(self, seat: int) -> State:
        """The position in which this seat answers the offer."""
        state = self.state.copy()
        state.phase, state.actor = Phase.ANSWER, seat
        if self.offer:
            state.offered, state.wanted = map(
                cards_in, (first_of(self.offer), second_of(self.offer))
            )
        return state

    def closing(self, seat: int, given: Cards, taken: Cards) -> State:
        """The position in which the mover has this seat's counter-offer to take or leave."""
        state = self.asking(seat)
        talk(state, counter(given, taken), None)
        return state

    def trade(self, partner: int, given: Cards, taken: Cards) -> None:
        """The mover's partner gives and takes these cards."""
        state = self.state
        self.hidden.holds(partner, given)
        self.hidden.holds(int(state.mover), taken)
        if self.offer == offer(taken, given):
            self.answer(partner, int(Kind.ACCEPT))
        before, self.offer = state.copy(), None
        state.hand[partner] += taken - given
        state.hand[state.mover] += given - taken
        self._witness(before, action(int(Kind.CONFIRM), partner, 0), state)

    def transcript(self, winner: int) -> str:
        end = self.state.copy()
        end.phase, end.winner = Phase.OVER, winner
        self._transcriber.amend(end)
        return self._transcriber.text()

    def _apply(self, seat: int, move: Action) -> None:
        state, kind = self.state, Kind(kind_of(move))
        if kind not in DUE[Phase(state.phase)][1]:
            raise Disagreement(f"{kind.name} is played in our phase {Phase(state.phase).name}")
        state.actor, self.offer = seat, None
        before = state.copy()
        apply_move(self._endless, state, move)
        state.bank = FULL_BANK
        self._witness(before, move, state)

    def _talk(self, before: State, move: Action, then: int | None) -> None:
        after = before.copy()
        talk(after, move, then)
        after.offers = min(after.offers, MAX_OFFERS)
        self._witness(before, move, after)

    def _witness(self, before: State, move: Action, after: State) -> None:
        self._tell(before, move, after)
        self._transcriber.add(move, after)
