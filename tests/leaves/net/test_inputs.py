import pytest
from nets import random_net
from positions import random_game

from ntuple.game.board import PIPS
from ntuple.game.cards import CITY_COST, unpack
from ntuple.game.moves import owed
from ntuple.game.rules import Rules
from ntuple.leaves.net.inputs import GROUPS, inputs_in
from ntuple.training.net.samples import new_writer, write_position

RESOURCES = ("wood", "brick", "sheep", "wheat", "ore")


def obvious_inputs(board, state, seat):
    """Some of each kind, worked out the slow way."""
    hand, rates = unpack(state.hand[seat]), unpack(state.rates[seat])
    paid = {roll: unpack(owed(board, state, seat, roll)) for roll in range(2, 13) if roll != 7}
    spare = [held - cost for held, cost in zip(hand, unpack(CITY_COST), strict=True)]
    trades = sum(max(left, 0) // rate for left, rate in zip(spare, rates, strict=True))
    known = {
        "cards": min(sum(hand), 19),
        "cards_from_8": sum(hand) >= 8,
        "city_short": max(sum(max(-left, 0) for left in spare) - trades, 0),
        "paying_rolls": sum(PIPS[roll] for roll in paid if any(paid[roll])),
        "wait_1": (state.mover + 1) % board.players == seat,
        "holds_army": state.army_holder == seat,
        "road_length": state.road_length[seat],
    }
    for kind, name in enumerate(RESOURCES):
        pips = unpack(state.pips[seat])[kind]
        known[f"{name}_from_2"] = hand[kind] >= 2
        known[f"{name}_rolls"] = sum(PIPS[roll] for roll in paid if paid[roll][kind])
        known[f"{name}_blocked"] = pips - sum(PIPS[roll] * paid[roll][kind] for roll in paid)
        known[f"{name}_on_board"] = board.hex_pips[board.terrain == kind].sum()
        known[f"{name}_trade_income"] = 2 * pips // rates[kind]
    for place in (1, 2, 3):
        rival, seated = (seat + place) % board.players, place < board.players
        known[f"rival_{place}_points"] = seated * state.points[rival]
        known[f"rival_{place}_knights"] = seated * state.knights[rival]
        known[f"rival_{place}_ore_pips"] = seated * unpack(state.pips[rival])[4]
        known[f"rival_{place}_roads"] = seated * state.road_count[rival]
        known[f"rival_{place}_holds_road"] = seated and state.road_holder == rival
    return known


@pytest.mark.parametrize("players", [3, 4])
def test_inputs_mean_what_their_names_say(players):
    board, _, states = random_game(players, players=players)
    states = states[:: len(states) // 40]
    writer, _kept_alive = new_writer(random_net(Rules(players=players)), len(states))
    names, samples = inputs_in(GROUPS), writer.samples
    for state in states:
        row = write_position(writer, board, state)
        for seat in range(players):
            found = dict(zip(names, samples.inputs[row, seat].tolist(), strict=True))
            known = obvious_inputs(board, state, seat)
            assert {name: found[name] for name in known} == known
