import pytest

from ntuple.arena.lineups import Lineup, rotated
from ntuple.errors import UserError
from ntuple.leaves.hand import HandLeaf
from ntuple.players.builders import Builder
from ntuple.players.search.player import Search


def test_a_smaller_table_takes_the_first_of_the_others():
    lineup, control = Lineup("population", ("baseline", "eta")), Search(HandLeaf())
    assert lineup.fill(control, 4) == (control, Builder("eta"))
    assert lineup.fill(control, 3) == (control,)
    assert lineup.fill(control, 2) == ()


def test_a_rotation_keeps_the_order_round_the_table():
    assert rotated("abcd", 1) == list("dabc")


def test_a_bad_lineup_is_refused():
    with pytest.raises(UserError, match="slow"):
        Lineup("mine", ("slow", "eta"))
    with pytest.raises(UserError, match="needs 2 others"):
        Lineup("mine", ("eta",)).fill(Search(HandLeaf()), 4)
