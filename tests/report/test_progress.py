from ntuple.report.progress import Progress


def test_a_log_hears_of_a_task_whose_steps_take_minutes(monkeypatch, capsys):
    now = [0.0]
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    monkeypatch.setattr("rich.console.monotonic", lambda: now[0])
    with Progress().task("evaluate", 128, "seeds") as advance:
        for _ in range(3):
            now[0] += 120
            advance(32)
    first, *_, last = capsys.readouterr().err.splitlines()
    assert first == "evaluate: 32/128 seeds"
    assert last == "evaluate: 96/128 seeds, 2.0 min left"
