"""Time what a bot of one's own meets: the environments beside fastcatan's, a seat, and a Game.

Usage: .venv/bin/python scripts/bot_cost.py --python python3.12

A step is one action that is handed in, after which the observation and the mask are written out.
Ours also plays the three random opponents up to the learner's next decision; fastcatan's plays
one action of any seat. Actions are picked beforehand, and neither has player trades.
"""

import argparse
import json
import os
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np

import ntuple
from ntuple import rl
from ntuple.arena.play import play_games
from ntuple.bots.python_bot import PythonBot
from ntuple.game.rules import Rules
from ntuple.players.builders import RandomPlayer
from ntuple.sources.functions import StoredFunction

sys.path.append(str(Path(__file__).with_name("benchmarks")))
from compare import HERE, fastcatan_python

GAMES, STEPS = 1024, 1000  # so that most games pass through their end
TRIVIAL = """
decisions = 0

def decide(seen):
    global decisions
    decisions += 1
    return seen.legal_actions[0]
"""


def vector_steps_per_s(seconds: float) -> float:
    env, generator = rl.make_vector(GAMES, rules={"trading": False}), np.random.default_rng(0)
    script, info = [], env.reset(seed=0)[1]
    for _ in range(STEPS):
        legal, counts = np.flatnonzero(info["action_mask"]), info["action_mask"].sum(axis=1)
        picks = np.cumsum(counts) - counts + generator.integers(counts)
        script.append(legal[picks] % len(rl.ACTIONS))
        last, *_, info = env.step(script[-1])
    spent, steps = 0.0, 0
    while spent < seconds:
        env.reset(seed=0)
        started = time.process_time()
        for actions in script:
            observations = env.step(actions)[0]
        spent, steps = spent + time.process_time() - started, steps + GAMES * STEPS
        if (observations != last).any():
            raise RuntimeError("The games did not repeat, so the timing means nothing")
    return steps / spent


def decisions_per_s(seconds: float) -> float:
    """In whole games, with the time of three random rivals."""
    bot = PythonBot(function=StoredFunction(module="trivial", function="decide", source=TRIVIAL))
    players, counted = [bot, *[RandomPlayer()] * 3], bot._decider.__globals__
    play_games(Rules(), players, [0])  # compiles
    counted["decisions"], started = 0, time.process_time()
    while (spent := time.process_time() - started) < seconds:
        play_games(Rules(), players, range(20))
    return counted["decisions"] / spent


def microseconds(work: Callable[[], object], times: int) -> float:
    work()
    return 1e6 * timeit.timeit(work, timer=time.process_time, number=times) / times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", help="a Python 3.12+ for fastcatan; needed the first time only")
    parser.add_argument("--seconds", type=float, default=5, help="for each figure (default: 5)")
    options = parser.parse_args()
    print(f"make_vector({GAMES}): {vector_steps_per_s(options.seconds):,.0f} steps a CPU-second")
    if python := fastcatan_python(options.python):
        one_thread = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        command = [python, "-I", HERE / "fastcatan_peer.py", str(options.seconds), str(GAMES)]
        theirs = json.loads(subprocess.check_output(command, env=one_thread))
        print(f"fastcatan, {GAMES} games: {theirs:,.0f} steps a CPU-second")
    print(f"A trivial bot: {decisions_per_s(options.seconds):,.0f} decisions a CPU-second")

    game = ntuple.new_game(0)
    while game.turn < 30:
        game.play_turn()

    def first_actions(moves: int = 200) -> None:
        line = ntuple.new_game(1)
        for _ in range(moves):
            line.play(line.legal_actions()[0])

    print(f"new_game: {microseconds(lambda: ntuple.new_game(1), 10_000):.1f} microseconds")
    print(f"copy(), in turn 30: {microseconds(game.copy, 100_000):.1f} microseconds")
    print(f"legal_actions() and play(): {microseconds(first_actions, 500) / 200:.1f} microseconds")


if __name__ == "__main__":
    main()
