"""JSettlers' messages, read as moves, and checked against what those moves lead to by our rules."""

from collections.abc import Callable

from ntuple.engines.jsettlers import protocol
from ntuple.engines.jsettlers.guesses import Disagreement
from ntuple.engines.jsettlers.protocol import (
    CHAIRS,
    DEVS,
    UNSEEN,
    CardAction,
    Change,
    Message,
    Piece,
    Stage,
    Type,
    cards_of,
    resource_of,
)
from ntuple.engines.jsettlers.table import Table
from ntuple.game.actions import Kind, bundle, offer
from ntuple.game.cards import KINDS, Dev, count, one, total, unpack
from ntuple.game.state import NOBODY, Phase, in_setup
from ntuple.game.trades import counter

_KNIGHTS = 15  # among a player's elements
_MOVER, _AWARDS = 4, {5: "army_holder", 6: "road_holder"}  # among the game's
_CARD_BOUGHT, _MONOPOLISED = 1, 3  # events
_PLACING = (Stage.PLACING_ROAD, Stage.PLACING_SETTLEMENT, Stage.PLACING_CITY)


class Mirror:
    """`chairs` has JSettlers' player number for each of our seats, which count in order of play."""

    def __init__(self, table: Table, chairs: list[int]) -> None:
        self.table, self.chairs, self._state = table, chairs, table.state
        self.stage = 0  # the host's game state
        self.settled = False  # whether the host has told all that follows from the last move
        self.winner = NOBODY
        self.scores: list[int] = []  # once the game is over
        self.point_cards = [0] * len(chairs)  # shown at the end
        self.differences: list[tuple[int, str]] = []  # each with its turn
        self.failed_builds = 0  # pieces that a robot paid for, or had free, and could not place
        self.offers = [0] * len(chairs)  # by seat, in its own turns
        self.counter_offers = [0] * len(chairs)
        self._rolling = False  # whether the setup is over
        self._card: int | None = None  # a rival's, which the host hands back if it is not used
        self._robber: int | None = None  # its new hex, until the victim is known
        self._sizes: dict[int, int] = {}  # of the hands that a Monopoly has hit
        self._asked: set[int] = set()  # the seats that the open offer has gone to
        # As the host has told them
        self._knights, self._holders = [0] * len(chairs), dict.fromkeys(_AWARDS.values(), NOBODY)
        self._unpaid = [0] * len(chairs)  # what our rules paid for rolls, less what it has told
        self._readers: dict[int, Callable[..., None]] = {
            Type.STATE: self._on_state,
            Type.TURN: self._on_turn,
            Type.PUT_PIECE: self._on_piece,
            Type.CANCEL_BUILD: self._on_cancel,
            Type.DICE: self._on_dice,
            Type.DICE_GAINS: self._on_gains,
            Type.ELEMENT: self._on_elements,
            Type.ELEMENTS: self._on_elements,
            Type.GAME_ELEMENTS: self._on_game_elements,
            Type.HAND_SIZE: self._on_hand_size,
            Type.MOVE_ROBBER: self._on_robber,
            Type.ROBBERY: self._on_robbery,
            Type.CARD: self._on_card,
            Type.PICK_RESOURCES: self._on_plenty,
            Type.EVENT: self._on_event,
            Type.BANK_TRADE: self._on_bank_trade,
            Type.ACCEPT: self._on_trade,
            Type.REJECT: self._on_reject,
            Type.CLEAR_OFFER: self._on_clear,
            Type.TRUE_HANDS: self._on_true_hands,
            Type.SCORES: self._on_scores,
        }

    def hear(self, message: Message) -> None:
        if message.type == Type.OFFER:
            chair, *terms = message.numbers()
            self._on_offer(self.seat(chair), self.addressed(message), terms)
        elif message.type == Type.DISCARD:
            self._on_discard(self.seat(int(message.fields[0].removeprefix("p"))), message.numbers())
        elif message.type in self._readers:
            self._readers[message.type](*message.numbers())

    def seat(self, chair: int) -> int:
        return NOBODY if chair == NOBODY else self.chairs.index(chair)

    def addressed(self, offered: Message) -> set[int]:
        flags = offered.fields[1 : 1 + CHAIRS]
        return {seat for seat, chair in enumerate(self.chairs) if flags[chair] == "true"}

    def _check(self, what: str, ours: object, theirs: object) -> bool:
        if ours != theirs:
            self.differences.append((int(self._state.turn), f"{what}: {ours} here, {theirs} there"))
        return ours == theirs

    # The course of play

    def _on_state(self, stage: int) -> None:
        if self._robber is not None and stage != Stage.CHOOSING_VICTIM:
            self.table.rob(self._robber)
            self._robber = None
        if self._state.phase == Phase.FREE_ROAD and stage in (Stage.MAIN, Stage.BEFORE_ROLL):
            self.table.break_off(stage == Stage.MAIN)
            self.failed_builds += 1
        self.stage, self.settled = stage, True
        if stage == Stage.OVER:
            self.winner = int(self._state.mover)

    def _on_turn(self, chair: int, stage: int) -> None:
        self._card = self._robber = None
        if self._rolling:
            self._check_turn_end()
            self.table.break_off(rolled=True)
            self.table.play(Kind.END_TURN)
        self._rolling = stage >= Stage.BEFORE_ROLL
        if self.seat(chair) != self._state.mover or self._rolling == in_setup(self._state):
            raise Disagreement(f"the turn goes to seat {self.seat(chair)}, out of order")
        self._on_state(stage)

    def _check_turn_end(self) -> None:
        players = len(self.chairs)
        self._check("knights", self._state.knights[:players].tolist(), self._knights)
        self._check("cards for the roll, beyond the host's", self._unpaid, [0] * players)
        self._unpaid = [0] * players
        for name, holder in self._holders.items():
            if not self._check(name, int(self._state[name]), holder):
                self.table.award(name, holder)

    def _on_game_elements(self, *pairs: int) -> None:
        for element, value in zip(pairs[::2], pairs[1::2], strict=True):
            if element in _AWARDS:
                self._holders[_AWARDS[element]] = self.seat(value)
            elif element == _MOVER:
                self._check("the mover", int(self._state.mover), self.seat(value))

    def _on_scores(self, *scores: int) -> None:
        if self.stage == Stage.OVER:
            self._check_turn_end()
            self.scores = [scores[chair] for chair in self.chairs]
            ours = [int(self._state.points[n]) + cards for n, cards in enumerate(self.point_cards)]
            self._check("points", ours, self.scores)

    # Pieces, dice and hands

    def _on_piece(self, chair: int, piece: int, place: int) -> None:
        if self.seat(chair) != self._state.mover:
            raise Disagreement(f"seat {self.seat(chair)} builds out of turn")
        self._use_card(Dev.ROAD_BUILDING)
        places = protocol.EDGES if piece == Piece.ROAD else protocol.VERTICES
        self.table.play(Kind[Piece(piece).name], places[place])
        self.settled = False

    def _on_cancel(self, _: int) -> None:
        if in_setup(self._state):  # our rules have no game in which a seat lacks these pieces
            raise TimeoutError("Timed out: a robot stalled in the opening, and lost its placement.")

    def _on_dice(self, rolled: int) -> None:
        if not 2 <= rolled <= 12:
            raise Disagreement(f"the dice show {rolled}")
        before, self.settled = self._state.hand.copy(), False
        self.table.play(Kind.ROLL, outcome=rolled)
        self._unpaid = (self._state.hand - before)[: len(self.chairs)].tolist()

    def _on_gains(self, seats: int, *rest: int) -> None:
        """For each seat: its chair, its new number of cards, pairs of number and kind, and 0."""
        numbers = iter(rest)
        for _ in range(seats):
            seat, size = self.seat(next(numbers)), next(numbers)
            self._check(f"cards of seat {seat}", total(self._state.hand[seat]), size)
            while number := next(numbers, 0):
                self._unpaid[seat] -= number * one(resource_of(next(numbers)))

    def _on_elements(self, chair: int, change: int, *pairs: int) -> None:
        seat, me = self.seat(chair), self.table.me
        for element, number in zip(pairs[::2], pairs[1::2], strict=True):
            if element == _KNIGHTS:
                self._knights[seat] = number + self._knights[seat] * (change == Change.GAIN)
            elif element > UNSEEN:
                continue
            elif change == Change.LOSE and self.stage == Stage.DISCARDS:  # a forced discard
                for _ in range(number):
                    self.table.discard(seat, None if element == UNSEEN else resource_of(element))
            elif change == Change.GAIN and self.stage in _PLACING:  # a refund
                self.stage, self.failed_builds = Stage.MAIN, self.failed_builds + 1
            elif change == Change.SET and seat == me and self.stage != Stage.MONOPOLY:
                held = count(self._state.hand[me], resource_of(element))
                self._check(f"our {protocol.RESOURCES[element - 1].name}", held, number)

    def _on_hand_size(self, chair: int, size: int) -> None:
        seat = self.seat(chair)
        if self.stage == Stage.MONOPOLY:
            self._sizes[seat] = size
        else:
            self._check(f"cards of seat {seat}", total(self._state.hand[seat]), size)

    def _on_true_hands(self, _: int, *rest: int) -> None:
        for start in range(0, len(rest), 1 + KINDS):
            chair, *counts = rest[start : start + 1 + KINDS]
            self.table.hidden.holds(self.seat(chair), cards_of(counts), exactly=range(KINDS))

    # Sevens

    def _on_discard(self, seat: int, counts: list[int]) -> None:
        self.settled = False
        if seat == self.table.me and not self._state.to_discard[seat]:
            return  # they left our hand as they were chosen
        for kind, number in enumerate(unpack(cards_of(counts[:KINDS]))):
            for _ in range(number):
                self.table.discard(seat, kind)
        for _ in range(counts[KINDS]):
            self.table.discard(seat, None)

    def _on_robber(self, _: int, place: int) -> None:
        self._use_card(Dev.KNIGHT)
        self._robber, self.settled = protocol.HEX_CODES.index(place), False

    def _on_robbery(self, _: int, victim: int, code: int, *__: int) -> None:
        if self._robber is None:
            raise Disagreement("a card is stolen before the robber has moved")
        kind = None if code == UNSEEN else resource_of(code)
        self.table.rob(self._robber, self.seat(victim), kind)
        self._robber, self.settled = None, False

    # Development cards

    def _on_card(self, chair: int, what: int, *codes: int) -> None:
        seat = self.seat(chair)
        if what == CardAction.DRAW:
            self.settled = False
            if codes[0] in DEVS:
                self.table.play(Kind.BUY_DEV, outcome=int(DEVS[codes[0]]))
            else:
                self.table.buy_unseen()
        elif what == CardAction.PLAY:
            self._card, self._sizes, self.settled = DEVS[codes[0]], {}, False
            if seat == self.table.me:
                self._use_card(Dev.KNIGHT)
                self._use_card(Dev.ROAD_BUILDING)
        elif what == CardAction.ADD_OLD and self.stage == Stage.OVER:
            self.point_cards[seat] += len(codes)
        elif what == CardAction.ADD_OLD:
            self.failed_builds += self._card == Dev.ROAD_BUILDING
            self._card = None

    def _use_card(self, card: Dev, argument: int = 0) -> None:
        if self._card == card:
            self._card = None
            self.table.play(Kind[card.name], argument)

    def _on_plenty(self, *numbers: int) -> None:
        self._use_card(Dev.YEAR_OF_PLENTY, bundle(cards_of(numbers[:KINDS])))
        self.settled = False

    def _on_event(self, chair: int, event: int, number: int, code: int) -> None:
        if event == _CARD_BOUGHT:
            self._check("cards in the deck", total(self._state.deck), number)
        elif event == _MONOPOLISED:
            kind, taken = resource_of(code), 0
            for rival in set(range(len(self.chairs))) - {self.seat(chair)}:
                held = total(self._state.hand[rival])
                lost = held - self._sizes.get(rival, held)
                self.table.hidden.holds(rival, lost * one(kind), exactly=(kind,))
                taken += lost
            self._check("the haul of a Monopoly", taken, number)
            self._use_card(Dev.MONOPOLY, kind)
            self.settled = False

    # Trades

    def _on_bank_trade(self, *numbers: int) -> None:
        given, taken = cards_of(numbers[:KINDS]), cards_of(numbers[KINDS : 2 * KINDS])
        self.table.play(Kind.BANK_TRADE, bundle(given), bundle(taken))

    def _on_offer(self, seat: int, addressed: set[int], terms: list[int]) -> None:
        given, taken = cards_of(terms[:KINDS]), cards_of(terms[KINDS:])
        counts = self.offers if seat == self._state.mover else self.counter_offers
        counts[seat] += 1
        if self._state.phase != Phase.MAIN:
            return  # a counter-offer that has come too late
        if seat != self._state.mover:
            self.table.answer(seat, counter(given, taken))
        elif self.table.offer == offer(given, taken) and not addressed & self._asked:
            self._asked |= addressed
        else:
            self.table.make_offer(given, taken)
            self._asked = addressed

    def _on_reject(self, chair: int, reason: int = 0) -> None:
        if not reason and self.table.offer and self.seat(chair) in self._asked:
            self.table.answer(self.seat(chair), int(Kind.DECLINE))

    def _on_clear(self, chair: int) -> None:
        if self.seat(chair) in (NOBODY, self._state.mover):
            self.table.offer = None

    def _on_trade(self, accepting: int, offering: int, *terms: int) -> None:
        got, gave = cards_of(terms[:KINDS]), cards_of(terms[KINDS:])
        if self.seat(offering) == self._state.mover:
            self.table.trade(self.seat(accepting), gave, got)
        else:
            self.table.trade(self.seat(offering), got, gave)
