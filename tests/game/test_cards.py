from hypothesis import given, settings
from hypothesis import strategies as st

from ntuple.game import actions
from ntuple.game.actions import Kind
from ntuple.game.cards import count, covers, excess, nth_card, pack, total, unpack

counts = st.lists(st.integers(0, 19), min_size=5, max_size=5)


@settings(deadline=None)
@given(counts, counts)
def test_packed_bundles_behave_as_lists_of_counts(held, other):
    cards, pairs = pack(held), list(zip(held, other, strict=True))
    assert unpack(cards) == [count(cards, kind) for kind in range(5)] == held
    assert total(cards) == sum(held)
    assert covers(cards, pack(other)) == all(have >= need for have, need in pairs)
    assert unpack(excess(cards, pack(other))) == [max(have - need, 0) for have, need in pairs]
    laid_out = [kind for kind in range(5) for _ in range(held[kind])]
    assert [nth_card(cards, place) for place in range(sum(held))] == laid_out


@settings(deadline=None)
@given(counts, counts, st.integers(0, 12))
def test_a_move_gives_back_its_parts(offered, wanted, outcome):
    chosen = actions.offer(pack(offered), pack(wanted))
    move = actions.with_outcome(chosen, outcome)
    assert actions.kind_of(move) == Kind.OFFER
    assert unpack(actions.cards_in(actions.first_of(move))) == offered
    assert unpack(actions.cards_in(actions.second_of(move))) == wanted
    assert (actions.without_outcome(move), actions.outcome_of(move)) == (chosen, outcome)
