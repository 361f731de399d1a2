"""Backward TD(lambda) over a game's positions, with the gradient of softmax cross-entropy."""

import numpy as np

from ntuple.compiler.jit import Array, Record, jit, record_type
from ntuple.game.rules import MAX_SEATS
from ntuple.leaves.evaluator import UNIT, odds_of
from ntuple.training.episodes import Episodes, outcome

PASS = record_type(
    lam=np.float64,
    step=np.float64,
    coherence=np.bool_,
    taught=np.bool_,  # whether the targets are given as labels
    # Sums over the positions seen
    positions=np.int64,
    cross_entropy=np.float64,
    squared_error=np.float64,
    # Scratch, by seat
    chances=(np.float64, MAX_SEATS),
    target=(np.float64, MAX_SEATS),
)
SIGNED, ABSOLUTE = 0, 1
Tables = tuple[Array, Array, Array]
"""The weights, their summed errors, and the share of the step for each place in a row."""


@jit
def learn_episodes(
    run: Record, episodes: Episodes, indexes: Array, labels: Array, tables: Tables
) -> None:
    """`indexes` are those of the weights that each position reads, by seat.

    `labels` are win chances by position and seat, and are read only if the pass is `taught`.
    """
    for game in range(len(episodes.winner)):
        first, end = episodes.start[game], episodes.start[game + 1]
        luck = episodes.luck[first:end]
        _back_up(run, episodes.winner[game], indexes[first:end], luck, labels[first:end], tables)


@jit
def _back_up(
    run: Record,
    winner: int,
    indexes: Array,
    luck: Array,
    labels: Array,
    tables: Tables,
) -> None:
    (weights, _, paces), players = tables, luck.shape[1]
    for seat in range(players):
        run.target[seat] = outcome(winner, seat, players)
    for position in range(len(indexes) - 1, -1, -1):
        together = 0.0
        for seat in range(players):
            run.chances[seat] = odds_of(int(UNIT * _score(weights, indexes[position, seat])))
            together += run.chances[seat]
        for seat in range(players):
            chance = run.chances[seat] / together
            error = run.target[seat] - luck[position, seat] - chance
            if run.taught:
                error = labels[position, seat] - chance
                run.cross_entropy -= labels[position, seat] * np.log(chance)
            if run.coherence:
                _nudge_coherently(tables, indexes[position, seat], run.step, error)
            else:
                change = np.float32(run.step * error)
                for place in range(len(paces)):
                    weights[indexes[position, seat, place]] += change * paces[place]
            run.target[seat] = chance + run.lam * error
            run.squared_error += error * error
        if winner >= 0 and not run.taught:
            run.cross_entropy -= np.log(run.chances[winner] / together)
        run.positions += 1


@jit
def _score(weights: Array, row: Array) -> float:
    # Four running sums, because one would wait for each addition in turn.
    first = second = third = fourth = np.float32(0)
    whole = len(row) // 4
    for group in range(whole):
        first += weights[row[4 * group]]
        second += weights[row[4 * group + 1]]
        third += weights[row[4 * group + 2]]
        fourth += weights[row[4 * group + 3]]
    for slot in range(4 * whole, len(row)):
        first += weights[row[slot]]
    return float(first + second + third + fourth)


@jit
def _nudge_coherently(tables: Tables, row: Array, step: float, error: float) -> None:
    weights, errors, paces = tables
    signed, change = np.float32(error), np.float32(step * error)
    for place in range(len(row)):
        index = row[place]
        errors[index, SIGNED] += signed
        errors[index, ABSOLUTE] += abs(signed) + np.float32(1e-12)
        paced = change * paces[place]
        weights[index] += paced * abs(errors[index, SIGNED]) / errors[index, ABSOLUTE]
