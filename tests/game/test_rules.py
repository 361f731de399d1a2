import pytest
from positions import Position

from ntuple.configs.schema import Config, override
from ntuple.game.actions import Kind, first_of
from ntuple.game.geometry import HEX_CORNERS, HEXES, VERTEX_HEXES
from ntuple.game.rules import Rules
from ntuple.game.state import Phase


class WithRules(Config):
    rules: Rules


def test_variants_that_are_off_leave_a_config_as_the_first_release_hashed_it():
    base = {"players": 4, "points_to_win": 10, "discard_limit": 7, "turn_cap": 400}
    base |= {"trading": True, "tokens": "spiral"}
    assert WithRules(rules=Rules()).model_dump(mode="json") == {"rules": base}
    assert repr(Rules()) == (
        "Rules(players=4, points_to_win=10, discard_limit=7, turn_cap=400, trading=True, "
        "tokens='spiral')"
    )


@pytest.mark.parametrize("variant", ["friendly_robber", "face_down_discards"])
def test_a_variant_that_is_on_is_stored_and_hashed(variant):
    rules = override(Rules(), {variant: True}, "rules")
    assert WithRules(**WithRules(rules=rules).model_dump(mode="json")).rules == rules != Rules()
    assert f"{variant}=True" in repr(rules)


def barred_hexes(position):
    allowed = {first_of(each) for each in position.legal(Kind.ROBBER)}
    return set(range(HEXES)) - allowed - {position.state.robber}


def test_a_friendly_robber_spares_rivals_who_show_under_three_points():
    position = Position(phase=Phase.ROBBER, friendly_robber=True).settle(0, 12)
    position.settle(1, 24, 47).give_dev(1, point=2).city(2, 37).settle(2, 16)
    beside = {tile for tile in range(HEXES) if (VERTEX_HEXES[24] | VERTEX_HEXES[47]) >> tile & 1}
    assert barred_hexes(position) == beside - {position.state.robber}
    assert not barred_hexes(position.settle(1, 59))


def test_a_friendly_robber_with_nowhere_to_go_may_go_anywhere():
    position = Position(phase=Phase.ROBBER, friendly_robber=True)
    position.settle(1, HEX_CORNERS[0, 0]).state.stake[:, 1] = 1
    assert not barred_hexes(position)
