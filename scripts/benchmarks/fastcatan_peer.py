"""Times fastcatan, and prints JSON. Runs in fastcatan's own environment, on one OpenMP thread."""

import json
import sys
import time

import fastcatan
import numpy as np

BATCH_SIZES = (64, 256, 1024)
RANDOM_STEPS = 4000  # for each game of a batch, so that most pass through their end
SEARCH_BATCH = 32
SEARCH_STEP_CAP = 3000


def player_trades() -> np.ndarray:
    """A mask of the actions that compose and open an offer."""
    barred = np.zeros(64 * fastcatan.MASK_WORDS, np.uint8)
    barred[fastcatan.action.TRADE_ADD_GIVE_BASE : fastcatan.action.TRADE_OPEN + 1] = 1
    return np.packbits(barred, bitorder="little").view(np.uint64)


def new_batch(size: int, seed: int) -> tuple[fastcatan.BatchedEnv, np.ndarray, np.ndarray]:
    batch = fastcatan.BatchedEnv(size, seed)
    batch.reset()
    return batch, np.zeros(size, np.float32), np.zeros(size, np.uint8)


def random_steps_per_s(size: int, seconds: float, shown: bool = False) -> float:
    """Actions are picked beforehand and played again, so that only the engine is timed.

    `shown` also writes out the observations and the masks after each step.
    """
    generator, allowed = np.random.default_rng(0), ~player_trades()
    batch, rewards, done = new_batch(size, 0)
    masks = np.zeros((size, fastcatan.MASK_WORDS), np.uint64)
    script = []
    for _ in range(RANDOM_STEPS):
        batch.write_masks(masks)
        legal = np.unpackbits((masks & allowed).view(np.uint8), axis=1, bitorder="little")
        counts = np.bitwise_count(masks & allowed).sum(axis=1, dtype=np.int64)
        picks = np.cumsum(counts) - counts + generator.integers(counts)
        script.append((np.flatnonzero(legal.view(bool))[picks] % legal.shape[1]).astype(np.uint32))
        batch.step(script[-1], rewards, done)
    batch.write_masks(masks)

    spent, steps, observations = 0.0, 0, np.zeros((size, fastcatan.OBS_SIZE), np.float32)
    while spent < seconds:
        again, last_masks = new_batch(size, 0)[0], np.zeros_like(masks)
        started = time.process_time()
        for actions in script:
            again.step(actions, rewards, done)  # also brings the mask of legal actions up to date
            if shown:
                again.write_obs(observations)
                again.write_masks(last_masks)
        spent += time.process_time() - started
        steps += size * len(script)
        again.write_masks(last_masks)
        if (last_masks != masks).any():
            raise RuntimeError("fastcatan did not repeat its games, so the timing means nothing")
    return steps / spent


def search_games_per_s(prune: bool, seconds: float) -> float:
    """Alpha-beta at depth 1 in all seats. A game that reaches the step cap counts as finished."""
    barred, actions = player_trades(), np.zeros(SEARCH_BATCH, np.uint32)
    started, games = time.process_time(), 0
    while time.process_time() - started < seconds:
        batch, rewards, done = new_batch(SEARCH_BATCH, games)
        for step in range(SEARCH_STEP_CAP):
            batch.ab_decide_batch(1, prune, barred, actions)
            if step % 16 == 0 and actions.min() == fastcatan.SKIP_ACTION:
                break
            batch.step_raw(actions, rewards, done)
        games += SEARCH_BATCH
    return games / (time.process_time() - started)


def main() -> None:
    seconds = float(sys.argv[1])
    if sys.argv[2:]:  # the size of one batch, for scripts/bot_cost.py
        print(random_steps_per_s(int(sys.argv[2]), seconds, shown=True))
        return
    figures = {"steps_per_s": max(random_steps_per_s(size, seconds) for size in BATCH_SIZES)}
    figures["games_per_s"] = max(search_games_per_s(prune, seconds) for prune in (False, True))
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
