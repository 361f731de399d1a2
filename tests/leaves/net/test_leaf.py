import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from nets import Scorer, random_net
from positions import random_game, redealt
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.leaves.file import load_leaf, save_leaf

NET = random_net(Rules())


def test_a_score_does_not_depend_on_the_positions_before_it():
    games = [random_game(seed) for seed in (1, 2)]
    travelled, generator = Scorer(NET), np.random.default_rng(0)
    for board, _, states in games * 40:
        state, seat = states[generator.integers(len(states))], int(generator.integers(4))
        assert travelled(board, state, seat) == Scorer(NET)(board, state, seat)


def test_a_score_never_reads_hidden_cards():
    board, _, states = random_game(3)
    score, differing = Scorer(NET), 0
    for index in range(0, len(states), len(states) // 60):
        state, seat = states[index], index % 4
        other = redealt(state, seat, index)
        assert score(board, other, seat) == score(board, state, seat)
        differing += score(board, other, (seat + 1) % 4) != score(board, state, (seat + 1) % 4)
    assert differing > 10


def test_a_net_that_has_played_can_be_sent_to_a_worker():
    board, _, states = random_game(4)
    score = Scorer(NET)(board, states[-9], 1)
    assert Scorer(pickle.loads(pickle.dumps(NET)))(board, states[-9], 1) == score


@pytest.fixture
def path(tmp_path):
    save_leaf(NET, tmp_path / "net.safetensors", {"run": "abc"})
    return tmp_path / "net.safetensors"


def test_the_file_gives_the_net_back(path):
    leaf = load_leaf(path)
    board, _, states = random_game(4)
    assert (leaf.sha256, leaf.origin) == (NET.sha256, {"run": "abc"})
    assert leaf.sha256 != replace(leaf, net=replace(leaf.net, output=-leaf.net.output)).sha256
    assert Scorer(leaf)(board, states[-9], 1) == Scorer(NET)(board, states[-9], 1)


@pytest.mark.parametrize(
    ("header", "arrays", "complaint"),
    [
        ({"kind": "forest"}, {}, "forest"),
        ({"format": 99}, {}, "newer"),
        ({"inputs": ["charm", *NET.net.inputs[1:]]}, {}, "charm"),
        ({"inputs": ["points"] * len(NET.net.inputs)}, {}, "twice"),
        ({"inputs": NET.net.inputs[::-1]}, {}, "checksum"),
        ({}, {"output": NET.net.output * 2}, "checksum"),
        ({}, {"output": NET.net.output * np.nan}, "not a number"),
        ({}, {"first": NET.net.layers[0][0][1:]}, "first takes"),
        ({}, {"head": NET.net.layers[1][0].astype(np.float64)}, "head takes"),
        ({}, {"first_bias": np.zeros(513, np.float32)}, "units wide"),
    ],
)
def test_a_bad_file_is_refused(path, header, arrays, complaint):
    with safe_open(path, framework="numpy") as file:
        ((key, text),) = file.metadata().items()
    save_file(load_file(path) | arrays, path, {key: json.dumps(json.loads(text) | header)})
    with pytest.raises(UserError, match=complaint):
        load_leaf(path)


def test_a_net_refuses_another_number_of_players():
    with pytest.raises(UserError, match="4 players"):
        NET.check_rules(Rules(players=3))
