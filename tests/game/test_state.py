import numpy as np
from positions import Position, cards, fields_of, random_game, redealt

from ntuple.compiler.jit import new_record
from ntuple.game.actions import Kind
from ntuple.game.cards import Dev, total, unpack
from ntuple.game.legal import MAX_ACTIONS, legal_actions
from ntuple.game.state import STATE, all_points, observe


def seen_by(board, state, seat):
    seen = new_record(STATE)
    observe(board, state, seat, seen)
    return seen


def test_a_seat_sees_its_own_cards_and_counts_the_others():
    position = Position().give(0, sheep=1, wheat=1, ore=3).give(1, wood=2)
    position.give_dev(1, knight=1).play(Kind.BUY_DEV, Dev.POINT)
    seen = position.seen_by(1)
    assert (seen.hand[1], seen.dev[1]) == (cards(wood=2), cards(knight=1))
    assert seen.bank == position.state.bank
    hidden = [seen.hand[0], seen.dev[0], seen.fresh, seen.deck]
    assert [total(bundle) for bundle in hidden] == [2, 1, 1, 23]
    assert [unpack(bundle) for bundle in hidden] == [[0] * 5] * 4
    assert (all_points(seen, 0), all_points(position.seen_by(0), 0)) == (0, 1)


def test_dealing_the_hidden_cards_again_changes_no_observation():
    different = 0
    for seed in range(12):
        board, _, states = random_game(seed, players=2 + seed % 3)
        for number, state in enumerate(states[::20]):
            seat = number % board.players
            other = redealt(state, seat, number)
            different += fields_of(other) != fields_of(state)
            assert fields_of(seen_by(board, other, seat)) == fields_of(seen_by(board, state, seat))
    assert different > 200


def test_an_observation_tells_the_actor_its_legal_actions():
    found = np.zeros(MAX_ACTIONS, np.int64)
    for seed in range(6):
        variants = dict.fromkeys(("friendly_robber", "face_down_discards"), seed >= 3)
        board, _, states = random_game(seed, **variants)
        for state in states:
            legal = found[: legal_actions(board, state, found)].tolist()
            assert (
                found[: legal_actions(board, seen_by(board, state, state.actor), found)].tolist()
                == legal
            )
            assert len(set(legal)) == len(legal)


def test_with_face_down_discards_a_pile_looks_full_until_it_runs_low():
    position = Position(face_down_discards=True).give(1, wood=19, brick=18, sheep=17, wheat=3)
    assert unpack(position.seen_by(0).bank) == [0, 1, 19, 19, 19]
