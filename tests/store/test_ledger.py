"""What runs cost, on a clock that the tests move by hand."""

from contextlib import suppress
from types import SimpleNamespace

import pytest

from ntuple.store.ledger import Ledger
from ntuple.store.record import Tag
from ntuple.store.store import Store


@pytest.fixture
def opened(store):
    return Store(str(store))


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0)
    monkeypatch.setattr("ntuple.store.cpu_meter.cpu_seconds", lambda: clock.now)
    return clock


def start(store, name, parent=None):
    return store.start("note", name, {}, {}, {Tag.PARENT: parent.id} if parent else {})


def costs(store):
    ledger = Ledger(store)
    return {row.name: (row.cpu_seconds, row.cpu_complete) for row in ledger.rows(ledger.runs)}


def test_each_second_counts_once_through_nesting_a_stop_and_a_deletion(opened, clock):
    with suppress(KeyboardInterrupt), start(opened, "outer") as outer:
        clock.now += 1
        with start(opened, "middle", outer) as middle:
            clock.now += 2
            with start(opened, "inner", middle) as inner:
                clock.now += 4
                inner.finish({})
            clock.now += 8
            raise KeyboardInterrupt
    assert costs(opened) == {"outer": (15, True), "middle": (14, True), "inner": (4, True)}
    clock.now += 1000
    with opened.reopen(opened.find(outer.id)) as outer:
        with opened.reopen(opened.find(middle.id)) as middle:
            clock.now += 16
            middle.finish({})
        clock.now += 32
        outer.finish({})
    opened.backend.writer().delete_run(inner.id)
    assert costs(opened) == {"outer": (63, True), "middle": (30, True)}


def test_runs_side_by_side_share_the_time(opened, clock):
    with start(opened, "first") as first:
        clock.now += 1
        with start(opened, "second") as second:
            clock.now += 4
            second.finish({})
        first.finish({})
    assert costs(opened) == {"first": (3, True), "second": (2, True)}


def test_a_run_that_was_interrupted_has_a_lower_bound_for_good(opened, clock, monkeypatch):
    monkeypatch.setattr("ntuple.store.active._CPU_SAVED_SECONDS", 0)
    with suppress(OSError), start(opened, "run") as run:
        clock.now += 1
        run.artifacts.write_text("kept", "")
        clock.now += 2
        raise OSError
    assert costs(opened) == {"run": (1, False)}
    with opened.reopen(opened.find(run.id)) as run:
        clock.now += 4
        run.finish({})
    assert costs(opened) == {"run": (5, False)}


def test_time_that_an_earlier_release_did_not_record_is_not_taken_for_none(opened, clock):
    with suppress(KeyboardInterrupt), start(opened, "old") as old:
        raise KeyboardInterrupt
    opened.backend.client().delete_tag(old.id, Tag.CPU.value)
    assert costs(opened) == {"old": (None, False)}
    with opened.reopen(opened.find(old.id)) as old:
        clock.now += 4
        old.finish({})
    assert costs(opened) == {"old": (4, False)}
