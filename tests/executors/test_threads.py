import itertools
import threading

import pytest

from ntuple.executors.threads import ThreadExecutor, interruptibly


def test_results_keep_their_order_when_a_later_batch_finishes_first():
    second_done = threading.Event()

    def work(offset, batch):
        if batch == 0:
            assert second_done.wait(60)
        second_done.set()
        return offset + batch

    assert list(ThreadExecutor(2).map(work, 100, range(20))) == list(range(100, 120))


def test_batches_are_drawn_only_a_little_ahead():
    batches = itertools.count()
    results = ThreadExecutor(2).map(lambda _, batch: batch, None, batches)
    assert list(itertools.islice(results, 5)) == [0, 1, 2, 3, 4]
    results.close()
    assert next(batches) < 20


def test_stopping_does_not_wait_for_a_batch_in_hand():
    release, finished = threading.Event(), threading.Event()

    def work(_, batch):
        if batch:
            release.wait(60)
            finished.set()

    results = ThreadExecutor(2).map(work, None, range(100))
    next(results)
    results.close()
    assert not finished.is_set()
    release.set()


def test_an_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(ThreadExecutor(2).map(lambda top, batch: top / batch, 1, [1, 0, 2]))
    with pytest.raises(ZeroDivisionError):
        interruptibly(lambda: 1 / 0)
