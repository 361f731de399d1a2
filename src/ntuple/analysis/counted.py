"""Dealing the cards that a position only counts, as a seat's view does with its rivals'."""

from random import Random

from ntuple.analysis.pieces import require
from ntuple.analysis.position_schema import Position, Terms
from ntuple.belief.events import RESOURCE_NAMES
from ntuple.game.cards import Cards, Dev, one, pack, unpack
from ntuple.game.rules import Rules
from ntuple.game.state import Phase, State, in_setup


def deal_counted(position: Position, rules: Rules, seed: int, state: State) -> None:
    """From the bank and the deck of a state that has all other cards, and its pieces."""
    for number, seat in enumerate(position.seats):
        require(seat.cards is None or not seat.hand, f"seat {number} has both hand and cards")
        both = f"seat {number} has both dev_cards and dev_count"
        require(seat.dev_count is None or not seat.dev_cards, both)
    chance = Random(seed)
    if any(seat.cards is not None for seat in position.seats):
        _deal_hands(position, chance, state)
    _deal_dev_cards(position, rules, chance, state)


def _deal_hands(position: Position, chance: Random, state: State) -> None:
    for name in position.bank:
        require(name in RESOURCE_NAMES, f"the bank has '{name}', which is no resource")
    # A pile of the bank that is given leaves the rest of its resource for the counted hands.
    left = dict(zip(RESOURCE_NAMES, unpack(state["bank"]), strict=True))
    left = {name: cards - position.bank.get(name, 0) for name, cards in left.items()}
    unfit = "the counted cards, the hands, the open offer and the bank do not fit together"
    due = {}
    for number, seat in enumerate(position.seats):
        if seat.cards is not None:
            shown = _shown(position, number)
            left = {name: cards - shown.get(name, 0) for name, cards in left.items()}
            due[number] = seat.cards - sum(shown.values())
            require(due[number] >= 0 and min(left.values()) >= 0, unfit)
            _give(state, number, pack(shown.get(name, 0) for name in RESOURCE_NAMES))
    held, free = list[int](), list[int]()
    for resource, name in enumerate(RESOURCE_NAMES):
        (held if name in position.bank else free).extend([resource] * left[name])
    lacking = sum(due.values()) - len(held)
    require(0 <= lacking <= len(free), unfit)
    held += chance.sample(free, lacking)
    chance.shuffle(held)
    for number, cards in due.items():
        _give(state, number, sum(one(held.pop()) for _ in range(cards)))


def _give(state: State, seat: int, cards: Cards) -> None:
    state["hand"][seat] += cards
    state["bank"] -= cards


def _shown(position: Position, seat: int) -> dict[str, int]:
    """The cards that the open offer, or an answer to it, proves a seat to hold."""
    if position.offer is None:
        return {}
    talk = [position.offer, *position.offer.answers]
    places = (seat - position.mover) % len(position.seats)
    said = talk[places] if places < len(talk) else "decline"
    if isinstance(said, Terms):
        return said.give
    return position.offer.take if said == "accept" else {}


def _deal_dev_cards(position: Position, rules: Rules, chance: Random, state: State) -> None:
    """No seat gets the point cards that would win, but for the winner of a finished game."""
    counts = {n: seat.dev_count for n, seat in enumerate(position.seats) if seat.dev_count}
    bought, mover = position.this_turn.bought_count, position.mover
    require(bought <= counts.get(mover, 0), "bought_count is part of the mover's dev_count")
    require(not (counts and in_setup(state)), "no card is bought during the setup")
    deck = [card for card, left in enumerate(unpack(state["deck"])) for _ in range(left)]
    require(sum(counts.values()) <= len(deck), "it takes more development cards than the game has")
    has_won = state["phase"] == Phase.OVER and position.turn < rules.turn_cap
    for seat in sorted(counts, key=lambda each: each != mover):
        short, cards = rules.points_to_win - int(state["points"][seat]), list[int]()
        for _ in range(counts[seat]):
            points = cards.count(Dev.POINT)
            wanted = deck
            if has_won and seat == mover:
                wanted = [card for card in deck if card == Dev.POINT or points >= short]
            elif points + 1 >= short:
                wanted = [card for card in deck if card != Dev.POINT]
            cards.append(chance.choice(wanted or deck))
            deck.remove(cards[-1])
        state["dev"][seat] = sum(map(one, cards))
        state["deck"] -= state["dev"][seat]
        if seat == mover:
            state["fresh"] = sum(map(one, cards[:bought]))
