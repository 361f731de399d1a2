import pytest

from ntuple.belief.export import SEAT_NAMES
from ntuple.game.actions import NO_VICTIM, Kind, action
from ntuple.game.board import new_board
from ntuple.game.geometry import EDGE_ENDS, HEXES, VERTICES
from ntuple.game.move_words import MoveWords
from ntuple.game.rules import Rules


@pytest.mark.parametrize("tokens", ["spiral", "random"])
def test_no_two_places_have_one_name(tokens):
    moves = [action(Kind.ROBBER, tile, NO_VICTIM) for tile in range(HEXES)]
    moves += [action(Kind.SETTLEMENT, vertex, 0) for vertex in VERTICES]
    moves += [action(Kind.ROAD, edge, 0) for edge in EDGE_ENDS]
    twins = 0
    for seed in range(30):
        names = [*map(MoveWords(new_board(Rules(tokens=tokens), seed), SEAT_NAMES), moves)]
        assert len(set(names)) == len(moves)
        bearings = [name for name in names[:HEXES] if "ern " in name]
        twins += len(bearings)
        if len(bearings) == 2:  # hexes count in reading order, so the first is never southern
            assert "southern" not in bearings[0] and "northern" not in bearings[1]
    assert twins
