"""Our player in one game of JSettlers'. It takes messages and gives messages, and has no socket.

An offer binds there, and an acceptance names no terms. So our player puts each offer to one robot
at a time, the partner that it likes best first, and waits for the answer. It then chooses its
partner as it does in our engine, and no late acceptance can land on its next offer.
"""

from ntuple.engines.jsettlers import protocol
from ntuple.engines.jsettlers.mirror import Mirror
from ntuple.engines.jsettlers.pause import Pause
from ntuple.engines.jsettlers.protocol import (
    CHAIRS,
    NICKNAME,
    CardAction,
    Message,
    Piece,
    Stage,
    Type,
    cards_of,
    counts_of,
)
from ntuple.engines.jsettlers.table import Table
from ntuple.game.actions import Action, Kind, cards_in, first_of, kind_of, second_of
from ntuple.game.cards import KINDS, Cards, Dev, one
from ntuple.game.roads import road_places
from ntuple.game.rules import Rules
from ntuple.game.state import NOBODY, Phase, State
from ntuple.game.trades import MAX_OFFERS, is_talk
from ntuple.players.interface import Player
from ntuple.players.seat import SeatedPlayer

_PHASES = {  # the host's states in which the mover chooses
    Stage.FIRST_SETTLEMENT: Phase.SETUP_SETTLEMENT,
    Stage.SECOND_SETTLEMENT: Phase.SETUP_SETTLEMENT,
    Stage.FIRST_ROAD: Phase.SETUP_ROAD,
    Stage.SECOND_ROAD: Phase.SETUP_ROAD,
    Stage.BEFORE_ROLL: Phase.BEFORE_ROLL,
    Stage.MAIN: Phase.MAIN,
    Stage.ROBBER: Phase.ROBBER,
    Stage.FIRST_FREE_ROAD: Phase.FREE_ROAD,
    Stage.LAST_FREE_ROAD: Phase.FREE_ROAD,
}
_TALK = (Type.OFFER, Type.REJECT, Type.CLEAR_OFFER)
_BARE = {Kind.ROLL: Type.ROLL, Kind.END_TURN: Type.END_TURN, Kind.BUY_DEV: Type.BUY_CARD}


class Guest:
    """Call `hear` for each message, `think` when none is waiting, and send what `replies` gives."""

    mirror: Mirror

    def __init__(
        self, game: str, player: Player, rules: Rules, seed: int, pause_percent: int
    ) -> None:
        self._game, self._player, self._rules, self._seed = game, player, rules, seed
        self._pause = Pause(pause_percent, seed)
        self.seated = self.started = False
        self.decisions = 0
        self.restricted = 0  # decisions in which the host lacked or refused a legal action
        self._names: dict[int, str] = {}  # by chair
        self._layout: list[int] = []
        self._replies: list[str] = []
        self._answer: str | None = None  # to a robot's offer; dropped if that lapses first
        self._must_discard = self._must_answer = False
        # In our own turn
        self._sent: Action | None = None  # a move that the host has yet to make or refuse
        self._refused: list[Action] = []  # since our last move
        self._offer: Action | None = None
        self._partners: list[int] = []  # who have yet to be asked
        self._awaited: int | None = None  # whose answer, or whose withdrawal of a counter-offer
        self._counter: tuple[int, Cards, Cards] | None = None  # the seat, what it gives and takes

        options = [f"PL={rules.players}", *["NT=t"] * (not rules.trading)]
        self._say(Type.NEW_GAME, protocol.EMPTY, "-", game, *options, about=NICKNAME)
        self._say(Type.START_GAME)

    @property
    def over(self) -> bool:
        capped = self.started and self.mirror.table.state.phase == Phase.OVER
        return self.started and bool(capped or self.mirror.scores)

    @property
    def fallbacks(self) -> int:
        return self._seat.fallbacks if self.started else 0

    def pause_left(self) -> float | None:
        """The seconds until an answer that is held back is due. None without one."""
        return self._pause.seconds_left() if self._answer else None

    def replies(self) -> list[str]:
        replies, self._replies = self._replies, []
        if self._answer and not self.pause_left():
            replies.append(self._answer)
            self._answer = None
        return replies

    def farewell(self) -> str:
        return protocol.write(Type.LEAVE_GAME, NICKNAME, "-", self._game)

    def hear(self, message: Message) -> None:
        if not self.started:
            self._hear_before_play(message)
        if self.started:
            self.mirror.hear(message)
            self._follow(message)

    def lose_patience(self) -> None:
        """After a silence. The server starts no game until all its robots have connected."""
        if not self.seated:
            self._say(Type.START_GAME)
        elif self._awaited is not None:
            self._awaited = None
            self._say(Type.CLEAR_OFFER, self._chair)

    def think(self) -> None:
        if not self.started or self.over:
            return
        mirror, state = self.mirror, self.mirror.table.state
        busy = self._sent is not None or self._awaited is not None or not mirror.settled
        if self._must_discard:
            self._discard()
        elif self._must_answer:
            self._answer_offer()
        elif state.mover != self._me or busy or mirror.stage not in _PHASES:
            return
        elif _PHASES[Stage(mirror.stage)] != state.phase:
            if mirror.stage == Stage.LAST_FREE_ROAD:  # which has no place
                mirror.settled = False
                self._say(Type.CANCEL_BUILD, int(Piece.ROAD))
        elif self._counter:
            self._judge_counter(*self._counter)
        elif self._offer is not None and self._partners:
            self._awaited = self._partners.pop(0)
            self._replies.append(self._proposal(self._offer, self._awaited))
        else:
            self._move()

    # Listening

    def _hear_before_play(self, message: Message) -> None:
        if message.type == Type.PLEASE_SIT:
            self.seated, self._chair = True, int(message.fields[0])
            self._say(Type.SIT_DOWN, NICKNAME, self._chair, True)
        elif message.type == Type.SIT_DOWN:
            self._names[int(message.fields[1])] = message.fields[0]
        elif message.type == Type.BOARD:
            self._layout = message.numbers()
        elif message.type == Type.TURN:
            first = message.numbers()[0]
            chairs = sorted(self._names, key=lambda chair: (chair - first) % CHAIRS)
            board, self._me = (
                protocol.board_of(self._layout, self._rules),
                chairs.index(self._chair),
            )
            self._seat = SeatedPlayer(self._player, board, self._me, self._seed, endless_bank=True)
            self.mirror, self.started = Mirror(Table(board, self._me, self._witness), chairs), True

    def _witness(self, before: State, move: Action, after: State) -> None:
        self._seat.witness(before, move, after)
        if not is_talk(move):
            self._sent = self._offer = self._awaited = self._counter = None
            self._refused = []

    def _follow(self, message: Message) -> None:
        mirror, kind = self.mirror, message.type
        if kind == Type.PLEASE_DISCARD:
            self._must_discard = True
        elif mirror.table.state.mover == self._me:
            self._follow_own_turn(message)
        elif kind == Type.OFFER and self._speaker(message) == mirror.table.state.mover:
            asked = mirror.addressed(message)
            self._must_answer, self._answer = self._me in asked, None
            self._pause.draw(asked - {self._me})
        elif kind in (Type.OFFER, Type.REJECT):
            self._pause.note_answer(self._speaker(message))
        if mirror.table.offer is None:
            self._must_answer, self._answer = False, None

    def _follow_own_turn(self, message: Message) -> None:
        kind, sent = message.type, self._sent
        # The refusal of a late acceptance can come after the first move of our own turn has gone.
        of_trade = kind == Type.REJECT and message.fields[0] != str(NOBODY)
        if sent is not None and _is_refusal(message) and not of_trade:
            self._sent, self.restricted = None, self.restricted + 1
            self._refused.append(sent)
        elif sent is not None and kind == Type.PLEASE_CHOOSE_VICTIM:
            self._say(Type.CHOOSE_VICTIM, self.mirror.chairs[second_of(sent)])
        elif sent is not None and kind == Type.STATE and self.mirror.stage == Stage.PLENTY:
            self._say(Type.PICK_RESOURCES, *counts_of(cards_in(first_of(sent))))
        elif sent is not None and kind == Type.STATE and self.mirror.stage == Stage.MONOPOLY:
            self._say(Type.PICK_MONOPOLY, protocol.code_of(first_of(sent)))
        elif _is_refusal(message):  # of a trade that has lapsed
            self._awaited = self._answer = None
        elif kind in _TALK and (seat := self._speaker(message)) == self._awaited:
            if kind == Type.OFFER:
                terms = message.numbers()[1:]
                self._counter = seat, cards_of(terms[:KINDS]), cards_of(terms[KINDS:])
            self._awaited = self._answer = None

    def _speaker(self, message: Message) -> int:
        return self.mirror.seat(int(message.fields[0]))

    # Speaking

    def _say(self, kind: Type, *fields: object, about: str = "") -> None:
        self._replies.append(protocol.write(kind, about or self._game, *fields))

    def _decide(self, state: State, forbidden: list[Action] | None = None) -> Action:
        self.decisions += 1
        return self._seat.decide(state, forbidden or ())

    def _move(self) -> None:
        if self._offer is not None:  # nobody took it
            self._offer = None
            self._say(Type.CLEAR_OFFER, self._chair)
        state = self.mirror.table.state
        # The host hands back a Road Building that builds nothing.
        useless = [] if any(road_places(state, self._me)) else [int(Kind.ROAD_BUILDING)]
        move = self._decide(state, self._refused + useless)
        while kind_of(move) == Kind.OFFER:
            if partners := self._seat.rank_partners(state, move):
                self._offer, self._awaited, self._partners = move, partners[0], partners[1:]
                self._replies.append(self._proposal(move, partners[0]))
                return
            self.mirror.table.count_offer()
            move = self._decide(state, self._refused + useless)
        self._sent = move
        self._request(Kind(kind_of(move)), first_of(move), second_of(move))

    def _request(self, kind: Kind, first: int, second: int) -> None:
        if kind in _BARE:
            self._say(_BARE[kind])
        elif kind.name in Piece.__members__:
            places = protocol.EDGE_CODES if kind == Kind.ROAD else protocol.VERTEX_CODES
            self._say(Type.PUT_PIECE, self._chair, int(Piece[kind.name]), places[first])
        elif kind == Kind.ROBBER:
            self._say(Type.MOVE_ROBBER, self._chair, protocol.HEX_CODES[first])
        elif kind == Kind.BANK_TRADE:
            self._say(Type.BANK_TRADE, *counts_of(cards_in(first)), *counts_of(cards_in(second)))
        else:
            self._say(Type.PLAY_CARD, protocol.DEV_CODES[Dev[kind.name]])

    def _proposal(self, move: Action, seat: int) -> str:
        to = [chair == self.mirror.chairs[seat] for chair in range(CHAIRS)]
        given, taken = (counts_of(cards_in(side(move))) for side in (first_of, second_of))
        return protocol.write(Type.OFFER, self._game, self._chair, *to, *given, *taken)

    def _judge_counter(self, seat: int, given: Cards, taken: Cards) -> None:
        """It lapses with our next offer, so it cannot wait for the other robots' answers."""
        self._counter, self._awaited = None, seat
        self._pause.draw()
        if kind_of(self._decide(self.mirror.table.closing(seat, given, taken))) == Kind.CONFIRM:
            self._hold_back(self._acceptance(seat))
        else:
            self._hold_back(self._rejection())

    def _answer_offer(self) -> None:
        self._must_answer, state = False, self.mirror.table.asking(self._me)
        move = self._decide(state) if state.offers < MAX_OFFERS else int(Kind.DECLINE)
        if kind_of(move) == Kind.COUNTER:
            self._hold_back(self._proposal(move, int(state.mover)))
        elif move == Kind.ACCEPT:
            self._hold_back(self._acceptance(int(state.mover)))
        else:
            self._hold_back(self._rejection())

    def _acceptance(self, seat: int) -> str:
        return protocol.write(Type.ACCEPT, self._game, self._chair, self.mirror.chairs[seat])

    def _rejection(self) -> str:
        return protocol.write(Type.REJECT, self._game, self._chair)

    def _hold_back(self, answer: str) -> None:
        self._answer = answer
        self._pause.start()

    def _discard(self) -> None:
        table, cards, self._must_discard = self.mirror.table, 0, False
        while table.state.to_discard[self._me]:
            table.state.actor = self._me
            kind = first_of(self._decide(table.state))
            table.discard(self._me, kind)
            cards += one(kind)
        self._say(Type.DISCARD, *counts_of(cards), 0)


def _is_refusal(message: Message) -> bool:
    if message.type == Type.CARD:
        return message.numbers()[1] == CardAction.CANNOT_PLAY
    return message.type == Type.REFUSAL or (
        message.type == Type.REJECT and message.fields[1:] != []
    )
