from ntuple.arena.measurement_version import measurement_version


def test_measurement_has_not_changed_unannounced():
    """A commit that changes this says which figures move, and why."""
    assert measurement_version() == "a40b3358af05"
