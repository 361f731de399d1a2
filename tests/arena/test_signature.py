from ntuple.arena.signature import fixed_tables, signature
from ntuple.players.switches.catalogue import SWITCHES_BY_NAME


def test_play_has_not_changed_unannounced():
    """A commit that changes this says so, and gives the result of a match."""
    assert signature() == "9efcfce98ef2"


def test_every_switch_takes_part():
    seated = (player for _, players in fixed_tables() for player in players)
    taking_part = {name for player in seated for name in getattr(player, "switches", ())}
    assert taking_part == set(SWITCHES_BY_NAME)
