from types import SimpleNamespace

import pytest


@pytest.fixture
def clock(monkeypatch):
    """The time of our seat's pauses, which passes only when a test adds to `now`."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr("ntuple.engines.jsettlers.pause.time", clock)
    return clock
