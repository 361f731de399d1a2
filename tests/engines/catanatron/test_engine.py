import os
import random
import subprocess
import sys

import pytest

from ntuple.engines.catanatron import engine
from ntuple.errors import UserError


def played(seed, steps=300):
    game = engine.new_game(map(engine.bot_class("random"), engine.COLOURS), seed)
    for _ in range(steps):
        engine.advance(game)
    return game


def test_a_seed_gives_one_game_and_zero_is_a_seed():
    assert engine.history(played(0)) == engine.history(played(0)) != engine.history(played(1))


def test_a_seed_is_catanatrons_own():
    theirs = engine.catanatron.Game(list(map(engine.bot_class("random"), engine.COLOURS)), seed=5)
    ours = played(5, steps=0)
    assert ours.state.colors == theirs.state.colors
    assert ours.state.development_listdeck == theirs.state.development_listdeck


def test_hash_order_changes_no_game():
    script = """
from ntuple.engines.catanatron import engine
game = engine.new_game(map(engine.bot_class("random"), engine.COLOURS), 3)
while not engine.is_over(game):
    print(engine.advance(game))
"""
    logs = [
        subprocess.check_output(
            [sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": n}
        )
        for n in "12"
    ]
    assert b"MARITIME_TRADE" in logs[0] and logs[0] == logs[1]


def test_a_log_replays_without_drawing_a_random_number():
    game = played(2)
    before, again = random.getstate(), engine.restarted(game)
    for step in engine.history(game):
        engine.repeat(again, step)
    assert again.state.player_state == game.state.player_state
    assert random.getstate() == before


def test_a_bot_that_is_unknown_or_not_installed_is_named(monkeypatch):
    with pytest.raises(UserError, match="Unknown Catanatron bot 'mcts'"):
        engine.bot_class("mcts")
    monkeypatch.setitem(sys.modules, "catanatron.players.minimax", None)
    with pytest.raises(UserError, match=r"alphabeta.*catanatron@41ba0db"):
        engine.bot_class("alphabeta")
