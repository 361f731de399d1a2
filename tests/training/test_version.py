"""A commit that changes what the learners learn must change these pins, and say so."""

import numpy as np

from ntuple.training import episodes
from ntuple.training.version import net_digest, tables_digest

TABLES, NET = "960874944b37", "fc841b9574ff"


def test_the_learning_versions_are_pinned():
    assert (tables_digest(), net_digest()) == (TABLES, NET)


def test_halving_the_luck_changes_both(monkeypatch):
    replay = episodes._replay

    def halved(work, board, games, out):
        failed = replay(work, board, games, out)
        np.divide(out.luck, 2, out=out.luck)
        return failed

    monkeypatch.setattr(episodes, "_replay", halved)
    assert tables_digest() != TABLES and net_digest() != NET
