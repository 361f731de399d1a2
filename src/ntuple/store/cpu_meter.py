"""The CPU time of the runs that this process works on. Each second goes to one of them.

Runs on several threads of one process share its time equally.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ntuple.executors.cpu_clock import cpu_seconds
from ntuple.store.record import Cpu, Run

_lock = threading.Lock()
_meters: list["CpuMeter"] = []
_last_reading = 0.0


class CpuMeter:
    """It stands still while a run nested in its own is at work."""

    def __init__(self, run: Run) -> None:
        self.run, self.spent = run, 0.0

    def read(self) -> Cpu:
        """With that of the run's earlier attempts."""
        with _lock:
            _share_out()
            return Cpu.total([self.run.own_cpu, Cpu(self.spent, True)])


@contextmanager
def metering(run: Run) -> Iterator[CpuMeter]:
    meter = CpuMeter(run)
    with _lock:
        _share_out()
        _meters.append(meter)
    try:
        yield meter
    finally:
        with _lock:
            _share_out()
            _meters.remove(meter)


def _share_out() -> None:
    """The clock cannot tell apart runs on several threads, so those get equal parts."""
    global _last_reading
    before, _last_reading = _last_reading, cpu_seconds()
    waiting = {meter.run.parent for meter in _meters}
    working = [meter for meter in _meters if meter.run.id not in waiting]
    for meter in working:
        meter.spent += (_last_reading - before) / len(working)
