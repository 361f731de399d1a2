import pytest

import ntuple
from ntuple.stages.learning import selfplay

QUICK = {"leaf": "hand", "games": 60, "rules": {"trading": False}, "quiet": True}


def test_a_pool_takes_some_seats_of_a_game_but_never_all(store, monkeypatch):
    tables, play = [], selfplay.play_games

    def watched(rules, players, seeds):
        tables.append([getattr(each, "name", None) or each.leaf.kind for each in players])
        return play(rules, players, seeds)

    monkeypatch.setattr(selfplay, "play_games", watched)
    ntuple.selfplay(pool=["eta", "v1"], pool_share=1, store=store, **QUICK)
    assert all(table.count("hand") == 1 for table in tables)
    assert len({table.index("hand") for table in tables}) > 1
    assert {name for table in tables for name in table} == {"hand", "eta", "tables"}


def test_a_pool_seats_by_the_seed_alone(store, monkeypatch):
    def games(**keys):
        return ntuple.selfplay(store=store, reuse=False, **QUICK, **keys).sha256

    pooled = games(pool=["fast"])
    monkeypatch.setitem(selfplay.BATCH_GAMES, 1, 7)
    assert games(pool=["fast"]) == pooled != games() == games(pool=["fast"], pool_share=0)


def test_leaves_cannot_join_the_builders_games(store):
    with pytest.raises(ntuple.UserError, match="has none"):
        ntuple.selfplay(pool=["v1"], store=store)
