from ntuple.stages.framework import compile_ahead as module


def test_a_second_process_starts_only_while_the_search_is_not_in_the_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "cache_folder", lambda source: tmp_path)
    with module.compile_ahead.__wrapped__() as process:
        process.stdin.close()  # as when its parent ends
        assert process.wait() == 0
    (tmp_path / "decide_search-1").touch()
    assert module.compile_ahead.__wrapped__() is None
