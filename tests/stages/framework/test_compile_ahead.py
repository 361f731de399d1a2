import time

from ntuple.arena.luck import planned
from ntuple.arena.play import play_games
from ntuple.compiler import cache
from ntuple.game.rules import Rules
from ntuple.leaves.hand import HandLeaf
from ntuple.players.search.player import Search
from ntuple.stages.framework.compiling import compile_ahead
from ntuple.stages.framework.warm_up import compile_the_rest


def test_no_second_process_starts_once_the_search_has_played():
    play_games(Rules(turn_cap=1), [Search(HandLeaf())] * 4, [0])
    assert compile_ahead() is None


def test_the_second_process_fills_an_empty_cache_and_ends_with_its_parent(tmp_path, monkeypatch):
    monkeypatch.setenv("NTUPLE_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "cache_root", lambda: tmp_path)
    monkeypatch.setattr(f"{compile_ahead.__module__}.cache_folder", cache.cache_folder.__wrapped__)
    with compile_ahead() as process:
        while not any(tmp_path.glob("*-*/*-*")):
            assert process.poll() is None
            time.sleep(0.05)
        process.stdin.close()  # as when its parent ends
        assert process.wait() == 0
    assert not any(tmp_path.glob("planned-*")), "it went on to the end of its work"


def test_the_work_of_the_second_process_runs_to_its_end():
    """Its own errors are never shown."""
    compile_the_rest()
    assert planned._add_up.signatures
