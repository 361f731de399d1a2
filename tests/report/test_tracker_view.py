import io

import pytest
from rich.console import Console

from ntuple.belief import events as e
from ntuple.belief.summary import summarise
from ntuple.belief.tracker import Tracker
from ntuple.report.tracker_live import live_view
from ntuple.report.tracker_view import percent, tracker_view

NAMES = ["[bold]Zoë:smile:", "\x1b[2J"]


def summary(cap):
    tracker = Tracker(NAMES, cap)
    tracker.observe(e.Gain(player=NAMES[0], cards={"wood": 3, "ore": 1}))
    tracker.observe(e.Steal(player=NAMES[1], victim=NAMES[0]))
    return summarise(tracker)


def shown(cap):
    console = Console(file=io.StringIO(), width=120, force_terminal=False)
    console.print(tracker_view(summary(cap)))
    return " ".join(console.file.getvalue().split())


def test_cards_are_shown_beside_names_that_stay_text():
    assert "[bold]Zoë:smile: 3 2 wood wood 25%, ore 75%" in shown(10)
    assert r"\x1b[2J 1 - wood 75%, ore 25%" in shown(10)


def test_the_view_says_when_it_is_not_exact():
    assert "exact, 2 worlds" in shown(2)
    assert "NOT EXACT" in shown(1)


def test_rounding_never_makes_a_chance_look_certain():
    chances = [0, 1e-9, 0.5, 0.9999, 1]
    assert list(map(percent, chances)) == ["-", "<1%", "50%", ">99%", "100%"]


def test_the_live_view_ends_on_the_latest_state_when_interrupted():
    console = Console(file=io.StringIO(), force_terminal=True, _environ={"TERM": "xterm"})
    states = [None]
    with pytest.raises(KeyboardInterrupt), live_view(lambda: states[-1], console):
        states.append(summary(10))
        raise KeyboardInterrupt
    assert "2 worlds" in console.file.getvalue()
