import pytest
from positions import Position, act, cards

from ntuple.game.actions import Kind, offer
from ntuple.game.state import Phase
from ntuple.game.trades import MAX_OFFERS, Fault, counter, fault_of


def offered():
    position = Position().give(0, wood=2, sheep=1).give(1, ore=1, brick=2).give(2, ore=1)
    return position.play(offer(cards(wood=1), cards(ore=1)))


def test_the_mover_may_take_a_counter_offer_on_its_own_terms():
    position = offered().play(counter(cards(brick=2), cards(wood=1, sheep=1)))
    position.play(Kind.ACCEPT).play(Kind.DECLINE)
    assert position.legal() == [Kind.WITHDRAW, act(Kind.CONFIRM, 1), act(Kind.CONFIRM, 2)]
    position.play(act(Kind.CONFIRM, 1))
    hands = [position.hand(seat) for seat in range(3)]
    assert hands == [[1, 2, 0, 0, 0], [1, 0, 1, 0, 1], [0, 0, 0, 0, 1]]
    assert position.state.phase == Phase.MAIN and not position.state.counters.any()


def test_an_acceptance_beside_a_counter_offer_keeps_the_terms_of_the_offer():
    position = offered().play(counter(cards(ore=1), cards(wood=2)))
    position.play(Kind.ACCEPT).play(Kind.DECLINE).play(act(Kind.CONFIRM, 2))
    assert [position.hand(seat) for seat in (0, 2)] == [[1, 0, 1, 0, 1], [1, 0, 0, 0, 0]]


def test_a_rival_may_ask_for_cards_that_the_mover_lacks_and_the_mover_must_withdraw():
    position = offered().play(counter(cards(ore=1), cards(wheat=1)))
    position.play(Kind.DECLINE).play(Kind.DECLINE)
    assert position.legal() == [Kind.WITHDRAW]


@pytest.mark.parametrize(
    ("given", "taken", "fault"),
    [
        (cards(ore=1), 0, Fault.GIFT),
        (0, cards(wood=1), Fault.GIFT),
        (cards(ore=1, brick=1), cards(brick=2), Fault.LIKE_FOR_LIKE),
        (cards(ore=2), cards(wood=2), Fault.NOT_HELD),
        (cards(ore=1), cards(wood=1), Fault.SAME_TERMS),
    ],
)
def test_an_impossible_counter_offer_has_its_reason(given, taken, fault):
    position = offered()
    assert fault_of(position.board, position.state, counter(given, taken)) == fault
    assert not position.allows(counter(given, taken))


def test_a_counter_offer_cannot_be_countered():
    position = offered().play(counter(cards(ore=1), cards(wood=2)))
    position.play(Kind.DECLINE).play(Kind.DECLINE)
    again = counter(cards(wood=2), cards(ore=1, brick=1))
    assert fault_of(position.board, position.state, again) == Fault.NOT_NOW
    assert not position.play(Kind.WITHDRAW).allows(again)


def test_a_mover_who_never_stops_offering_must_end_its_turn():
    position, proposal = Position(players=2).give(0, wood=1), offer(cards(wood=1), cards(ore=1))
    for _ in range(MAX_OFFERS):
        position.play(proposal).play(Kind.DECLINE)
    assert fault_of(position.board, position.state, proposal) == Fault.TOO_MANY
    position.play(Kind.END_TURN).turn_of(0)
    assert position.allows(proposal)
