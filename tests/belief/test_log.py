import io
import json
import unicodedata

import pytest

from ntuple.belief.log import MAX_LINE, LogError, format_event, read_events
from ntuple.belief.summary import summarise
from ntuple.belief.tracker import advance

CLEAN = """\
{"event": "start", "players": ["Zoë", "[b]x"]}
{"event": "gain", "player": "Zoë", "cards": {"wood": 2, "brick": 1, "sheep": 1, "wheat": 1}}
{"event": "gain", "player": "[b]x", "cards": {"ore": 2}}
{"event": "trade", "player": "Zoë", "with": "[b]x", "gives": {"wood": 1}, "gets": {"ore": 1}}
{"event": "buy_dev", "player": "Zoë"}
{"event": "steal", "player": "[b]x", "from": "Zoë"}
{"event": "play_dev", "player": "Zoë", "card": "year_of_plenty"}
{"event": "monopoly", "player": "[b]x", "resource": "ore", "taken": {"Zoë": 0}}
"""
START, REST = CLEAN.split("\n", 1)


def read(data):
    data = data.encode() if isinstance(data, str) else data
    return read_events(io.BufferedReader(io.BytesIO(data)))


def summary_of(data):
    tracker = None
    for line, event in read(data):
        tracker = advance(tracker, line, event, 100)
    return summarise(tracker)


@pytest.mark.parametrize(
    "variant",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n" + CLEAN.replace("\n", "\n \t\n"),
        CLEAN.rstrip(),
        f"{START}\n{REST.upper()}",
        CLEAN.replace("wood", "Lumber").replace("brick", "clay"),
        CLEAN.replace("sheep", "WOOL").replace("wheat", "grain"),
        CLEAN.replace("year_of_plenty", "Year of Plenty"),
        f"{START}\n{unicodedata.normalize('NFD', REST)}",
        CLEAN.replace('{"event"', '{"time": 12.5, "event"'),
        "\n".join(format_event(event) for _, event in read(CLEAN)),
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(variant):
    assert summary_of(variant) == summary_of(CLEAN)
    assert summary_of(variant).worlds == 2


def event(kind, **fields):
    return json.dumps({"event": kind, "player": "Zoë", **fields})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"event": "roll"', "not JSON"),
        ("[1]", "one JSON object"),
        ("[" * 5000, "too deep"),
        ("9" * 5000, "too long a number"),
        (" " * (MAX_LINE + 1), "longer than the limit"),
        ("{}", "'event' is missing"),
        (START, "second start"),
        (event("dance"), "unknown event 'dance'"),
        (event("roll"), "'total' is missing"),
        (event("roll", total=13), "'total' is 13"),
        (event("roll", total=7, player="\x1b[2J"), r"unknown player '\\x1b\[2J'"),
        (event("gain", cards={"gold": 1}), "'gold' is not one of wood"),
        (event("gain", cards={"ore": -1}), "'cards.ore' is -1"),
        (event("gain", cards={"ore": 1.5}), "'cards.ore' is 1.5"),
        (event("gain", cards={"ore": True}), "whole number"),
        (event("gain", cards={"ore": 10**12}), "120"),
        (event("gain", cards={"wood": 1, "lumber": 1}), "named twice"),
        (event("gain", cards=["ore"]), "written like"),
        (event("gain", cards={}, Cards={}), "given twice"),
        (event("buy_dev", cards="knight"), "write 'card'"),
        (event("discard"), "'cards' or 'count' is needed"),
        (event("discard", cards={"ore": 1}, count=2), "'count' is 2"),
        (event("spend", cards={"ore": 1}), "Zoë cannot spend 1 ore"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named_with_its_cause(line, cause):
    with pytest.raises(LogError, match=f"^line 3: .*{cause}"):
        summary_of(f"{START}\n\n{line}\n")


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (REST, "first event must be start"),
        (CLEAN.encode("cp1252"), "save the log as UTF-8"),
        ('{"event": "start", "players": ["a"]}', "2 to 4 players"),
        ('{"event": "start", "players": ["a", "a"]}', "same name"),
        ('{"event": "start", "players": ["a", " "]}', "1 to 64 characters"),
        ('{"event": "start", "players": ["a", "b"], "version": 2}', "newer version"),
    ],
)
def test_a_bad_beginning_is_refused(log, cause):
    with pytest.raises(LogError, match=f"^line 1: .*{cause}"):
        summary_of(log)


def test_an_endless_line_is_refused_without_being_read():
    source = io.BufferedReader(io.BytesIO(b"x" * 100 * MAX_LINE))
    with pytest.raises(LogError, match="longer"):
        next(read_events(source))
    assert source.tell() < 3 * MAX_LINE


def test_a_paper_record_may_omit_a_monopolys_takings_and_show_a_point_card():
    lines = [
        {"event": "start", "players": ["a", "b"]},
        {"event": "gain", "player": "b", "cards": {"ore": 2, "wood": 1}},
        {"event": "gain", "player": "a", "cards": {"ore": 1, "wheat": 1, "sheep": 1}},
        {"event": "buy_dev", "player": "a"},
        {"event": "play_dev", "player": "a", "card": "victory_point"},
        {"event": "monopoly", "player": "a", "resource": "ore"},
    ]
    counted = [*lines[:-1], lines[-1] | {"taken": {"b": 2}}]
    bare, full = (summary_of("\n".join(map(json.dumps, log))) for log in (lines, counted))
    assert bare == full
    assert bare != summary_of("\n".join(map(json.dumps, lines[:-1])))
