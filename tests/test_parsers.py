"""Whatever a parser of ours is given, it answers or raises a UserError."""

import copy
import io
import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.numpy import save_file

import ntuple
from ntuple import UserError
from ntuple.arena.seeds import format_seeds, parse_seeds
from ntuple.belief.log import read_events
from ntuple.belief.tracker import advance
from ntuple.configs.composition import compose
from ntuple.configs.schema import parse
from ntuple.leaves.file import load_leaf
from ntuple.sources.layouts import LayoutConfig
from ntuple.stages.learning.selfplay import SelfplayConfig
from ntuple.stages.study.protocol import Protocol

FIXTURES = Path(__file__).parent / "fixtures"
ODD = [None, True, -1, 0, 1, 7, 2**31, 2**70, 0.5, float("nan"), float("inf"), "", "é\0", "ore"]
VALUES = st.recursive(
    st.sampled_from(ODD),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)
PIECES = [*"[]{}(),:=.'\"\\+~@$- 0é\n", "${", "1e3", "010", "null", "true", "range(", "seed", "v1"]
LOG = [
    {"event": "start", "players": ["a", "b"]},
    {"event": "gain", "player": "a", "cards": {"wood": 2, "ore": 1, "sheep": 1, "wheat": 1}},
    {"event": "gain", "player": "b", "cards": {"ore": 2}},
    {"event": "trade", "player": "a", "with": "b", "gives": {"wood": 1}, "gets": {"ore": 1}},
    {"event": "buy_dev", "player": "a"},
    {"event": "steal", "player": "b", "from": "a"},
    {"event": "play_dev", "player": "a", "card": "monopoly"},
    {"event": "monopoly", "player": "a", "resource": "ore"},
]


@st.composite
def damaged(draw, sound):
    """The same, with one value, at any depth, replaced or left out."""
    whole = part = copy.deepcopy(sound)
    while True:
        key = draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part))))
        if not (part[key] and isinstance(part[key], dict | list) and draw(st.integers(0, 4))):
            break
        part = part[key]
    if draw(st.integers(0, 4)):
        part[key] = draw(VALUES)
    else:
        del part[key]
    return whole


def holds_for_damage_to(sound, read, examples=300):
    refusals = []

    @settings(max_examples=examples)
    @given(damaged(sound))
    def check(value):
        try:
            read(value)
        except UserError as refusal:
            refusals.append(refusal)

    read(sound)
    check()
    assert refusals


@settings(max_examples=120)
@given(
    st.sampled_from(["", "games=", "leaf=", "pool=", "search.", "+rules.", "player=", "~"]),
    st.lists(st.sampled_from(PIECES), max_size=5).map("".join),
)
def test_overrides(key, text):
    with suppress(UserError):
        keys = compose("selfplay", [key + text])
        assert (
            parse(
                SelfplayConfig, {k: keys[k] for k in keys.keys() & SelfplayConfig.model_fields}
            ).games
            > 0
        )


@given(st.text("0123456789-\u2013, e²٣\n", max_size=30))
def test_seed_ranges(text):
    with suppress(UserError):
        seeds = parse_seeds(text)
        assert len(seeds) > 0
        assert parse_seeds(format_seeds(seeds)) == seeds


def test_layouts():
    sound = {"hex_windows": False, "tuples": [["points"], ["pips", "wait"]], "features": {}}
    holds_for_damage_to(sound, lambda layout: parse(LayoutConfig, layout).build())


def test_protocols():
    sound = compose("study", ["protocol=published"])["protocol"]
    holds_for_damage_to(sound, lambda protocol: parse(Protocol, protocol))


def test_event_logs():
    def follow(events):
        tracker, text = None, "\n".join(map(json.dumps, events))
        for line, event in read_events(io.BufferedReader(io.BytesIO(text.encode()))):
            tracker = advance(tracker, line, event, 100)

    holds_for_damage_to(LOG, follow)


def test_positions():
    sound = json.loads((FIXTURES / "position-1" / "position.json").read_text())
    holds_for_damage_to(sound, lambda position: ntuple.game_from(position).legal_actions())


@pytest.mark.parametrize("name", ["0.1.0/leaf", "0.1.0/net", "leaf-2/net"])
def test_leaf_headers(name, tmp_path):
    with safe_open(FIXTURES / f"{name}.safetensors", "numpy") as file:
        sound = json.loads(file.metadata()["ntuple.leaf"])
        tensors = {key: file.get_tensor(key) for key in file.offset_keys()}

    def load(header):
        save_file(tensors, tmp_path / "leaf", {"ntuple.leaf": json.dumps(header)})
        assert load_leaf(tmp_path / "leaf").sha256 == sound["sha256"]

    holds_for_damage_to(sound, load, 150)
