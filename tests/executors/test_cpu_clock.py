"""Each worker spins until its own clock shows a set time, so the least total is known."""

import sys
import time

from ntuple.executors.cpu_clock import cpu_seconds
from ntuple.executors.processes import ProcessExecutor
from ntuple.executors.programs import Program

SPIN = """
import time
end = time.process_time() + 0.3
while time.process_time() < end:
    pass
"""


def elsewhere():
    return cpu_seconds() - time.process_time()


def test_the_time_of_worker_processes_counts():
    before = elsewhere()
    assert list(ProcessExecutor(2).map(exec, SPIN, [{}, {}, {}])) == [None] * 3
    assert elsewhere() - before >= 0.9


def test_a_program_counts_while_it_runs_with_its_children_and_once_after_it_has_ended():
    bot = f"input()\n{SPIN}\nprint(time.process_time(), flush=True)\ninput()"
    before = elsewhere()
    program = Program(["/bin/sh", "-c", '"$0" -S -c "$1"; exit', sys.executable, bot])
    own = float(program.ask("go", 60))
    running = elsewhere() - before
    program.close()
    assert own - 0.05 < running < 1.5 * own
    assert own - 0.05 < elsewhere() - before < 1.5 * own
