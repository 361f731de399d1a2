"""Backward TD(lambda) over a game's positions, with the gradient of softmax cross-entropy."""

import numpy as np

from ntuple.compiler.jit import Array, Record, jit, record_type
from ntuple.game.board import Board
from ntuple.game.replay import load_tiles
from ntuple.game.rules import MAX_SEATS
from ntuple.leaves.evaluator import UNIT, odds_of
from ntuple.training.episode import IMPOSSIBLE, index_game

PASS = record_type(
    lam=np.float64,
    step=np.float64,
    coherence=np.bool_,
    subtract_luck=np.bool_,
    # Sums over the positions seen
    positions=np.int64,
    cross_entropy=np.float64,
    squared_error=np.float64,
    # Scratch, by seat
    chances=(np.float64, MAX_SEATS),
    target=(np.float64, MAX_SEATS),
)
SIGNED, ABSOLUTE = 0, 1


@jit
def learn_games(
    run: Record,
    work: Record,
    indexer: Record,
    board: Board,
    games: tuple[Array, Array, Array],
    order: Array,
    tables: tuple[Array, Array],
    buffers: tuple[Array, Array],
) -> int:
    """Learn from the games in this order. Returns the index of an impossible one, or -1."""
    tiles, offsets, moves = games
    indexes, luck = buffers
    for game in order:
        load_tiles(board, tiles[game])
        played = moves[offsets[game] : offsets[game + 1]]
        positions = index_game(work, indexer, board, played, run.subtract_luck, indexes, luck)
        if positions == IMPOSSIBLE:
            return game
        _back_up(run, board, work.state.winner, indexes[:positions], luck, tables)
    return -1


@jit
def _back_up(
    run: Record, board: Board, winner: int, indexes: Array, luck: Array, tables: tuple[Array, Array]
) -> None:
    weights, errors = tables
    for seat in range(board.players):
        # A game that reached the turn cap counts as shared.
        run.target[seat] = 1 / board.players if winner < 0 else seat == winner
    for position in range(len(indexes) - 1, -1, -1):
        together = 0.0
        for seat in range(board.players):
            run.chances[seat] = odds_of(int(UNIT * _score(weights, indexes[position, seat])))
            together += run.chances[seat]
        for seat in range(board.players):
            chance = run.chances[seat] / together
            error = run.target[seat] - luck[position, seat] - chance
            if run.coherence:
                _nudge_coherently(weights, errors, indexes[position, seat], run.step, error)
            else:
                change = np.float32(run.step * error)
                for index in indexes[position, seat]:
                    weights[index] += change
            run.target[seat] = chance + run.lam * error
            run.squared_error += error * error
        if winner >= 0:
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
def _nudge_coherently(weights: Array, errors: Array, row: Array, step: float, error: float) -> None:
    signed, change = np.float32(error), np.float32(step * error)
    for index in row:
        errors[index, SIGNED] += signed
        errors[index, ABSOLUTE] += abs(signed) + np.float32(1e-12)
        weights[index] += change * abs(errors[index, SIGNED]) / errors[index, ABSOLUTE]
