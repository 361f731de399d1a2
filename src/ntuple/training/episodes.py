"""Stored games, replayed into what every learner reads: their positions between turns."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from ntuple.arena.luck.hands import LUCK, add_luck
from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Array, Record, jit, new_record, record_type
from ntuple.executors.threads import ThreadExecutor
from ntuple.game.actions import Action, Kind
from ntuple.game.board import BOARD, Board, blank_board
from ntuple.game.legal import MAX_ACTIONS
from ntuple.game.records import Games
from ntuple.game.replay import impossible_game, load_tiles, replay_move
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import STATE, Phase, State, reset_state
from ntuple.leaves.interface import Leaf
from ntuple.leaves.positions import Positions

BATCH_GAMES = 32
"""Few enough that a batch stays in the processor's cache."""
SETUP_TURNS = 2 * MAX_SEATS
TASK_GAMES = 2 * BATCH_GAMES
MOST_READERS = 4  # more would only wait for the learner, and hold memory
_Reading = TypeVar("_Reading")

_REPLAY = record_type(
    state=STATE, before=STATE, legal=(np.int64, MAX_ACTIONS), luck=LUCK, with_luck=np.bool_
)


class Episodes(NamedTuple):
    """Some games, with their positions end to end."""

    positions: Positions  # with a board for each game
    # By game
    chosen: Array  # its index in the `Games` that it came from
    winner: Array  # -1 at the turn cap
    start: Array  # its first position; one more entry says where the last game ends
    # By position
    moves_made: Array
    luck: Array  # then by seat, in wins: that of the turn which follows


def replay_episodes(
    games: Games, chosen: np.ndarray | None = None, luck_leaf: Leaf | None = None
) -> Iterator[Episodes]:
    """The chosen games in their order, or all, in batches. Without `luck_leaf` all luck is 0."""
    chosen = np.arange(len(games)) if chosen is None else np.asarray(chosen, np.int64)
    work, board, room = new_record(_REPLAY), blank_board(games.rules), most_positions(games)
    work["with_luck"] = luck_leaf is not None
    _kept_alive = luck_leaf and luck_leaf.install(work["luck"]["leaf"])
    stored = (games.tiles, games.offsets, games.moves)
    for first in range(0, len(chosen), BATCH_GAMES):
        index = chosen[first : first + BATCH_GAMES].copy()
        size, count = room[index].sum(), len(index)
        boards, board_of, states = np.empty(count, BOARD), _integers(size), np.empty(size, STATE)
        by_game = (index, _integers(count), _integers(count + 1))
        moves_made, luck = _integers(size), np.zeros((size, games.rules.players))
        batch = Episodes(Positions(boards, board_of, states), *by_game, moves_made, luck)
        if (failed := _replay(work, board, stored, batch)) >= 0:
            raise impossible_game(games, failed)
        end = batch.start[-1]
        positions = Positions(boards, board_of[:end], states[:end])
        yield Episodes(positions, *by_game, moves_made[:end], luck[:end])


def read_episodes(
    read: Callable[[Episodes], _Reading],
    games: Games,
    chosen: np.ndarray,
    luck_leaf: Leaf | None,
    workers: int,
) -> Iterator[_Reading]:
    """`read` of each batch, in order. With more workers, other threads keep ahead of the caller."""

    def read_some(_: None, some: np.ndarray) -> list[_Reading]:
        return [read(episodes) for episodes in replay_episodes(games, some, luck_leaf)]

    if workers == 1:
        return map(read, replay_episodes(games, chosen, luck_leaf))
    tasks = (chosen[first : first + TASK_GAMES] for first in range(0, len(chosen), TASK_GAMES))
    return chain.from_iterable(
        ThreadExecutor(min(workers, MOST_READERS)).map(read_some, None, tasks)
    )


def most_positions(games: Games) -> np.ndarray:
    """For each game, a bound on its positions. Counted from the moves, which replay checks."""
    ended = np.searchsorted(np.flatnonzero(games.moves == Kind.END_TURN), games.offsets)
    return np.diff(ended) + SETUP_TURNS


def lambda_returns(episodes: Episodes, chances: np.ndarray, lam: float) -> np.ndarray:
    """TD(lambda) targets by position and seat, less luck, from a leaf's win chances in each."""
    returns = np.empty_like(chances)
    _fill_returns(episodes, chances, float(lam), returns)
    return returns


@jit
def ends_turn(before: State, move: Action, after: State) -> bool:
    """Whether a move leads to the kind of position that a search asks the leaf about."""
    ended = move == Kind.END_TURN or before.phase == Phase.SETUP_ROAD
    # If the next seat wins as its turn begins, that position was still the search's to judge.
    return ended and (after.phase != Phase.OVER or after.winner >= 0)


@jit
def outcome(winner: int, seat: int, players: int) -> float:
    """A game that reached the turn cap counts as shared."""
    if winner < 0:
        return 1 / players
    return 1.0 if seat == winner else 0.0


def _integers(count: int) -> np.ndarray:
    return np.zeros(count, np.int64)


@jit
def _replay(work: Record, board: Board, games: tuple[Array, Array, Array], out: Episodes) -> int:
    """Returns the index of a game that cannot have happened, or -1."""
    tiles, offsets, moves = games
    state, position = work.state, 0
    for game in range(len(out.chosen)):
        index = out.chosen[game]
        load_tiles(board, tiles[index])
        assign(out.positions.boards[game], board)
        reset_state(board, state)
        for made in range(offsets[index + 1] - offsets[index]):
            move = moves[offsets[index] + made]
            assign(work.before, state)
            if not replay_move(board, state, move, work.legal):
                return index
            if work.with_luck and position > out.start[game]:
                add_luck(work.luck, board, work.before, move, out.luck[position - 1])
            if ends_turn(work.before, move, state):
                assign(out.positions.states[position], state)
                out.positions.board_of[position], out.moves_made[position] = game, made + 1
                position += 1
        if state.phase != Phase.OVER:
            return index
        out.winner[game], out.start[game + 1] = state.winner, position
    return -1


@jit
def _fill_returns(episodes: Episodes, chances: Array, lam: float, returns: Array) -> None:
    players = chances.shape[1]
    for game in range(len(episodes.chosen)):
        for seat in range(players):
            target = outcome(episodes.winner[game], seat, players)
            for position in range(episodes.start[game + 1] - 1, episodes.start[game] - 1, -1):
                target -= episodes.luck[position, seat]
                returns[position, seat] = target
                target = lam * target + (1 - lam) * chances[position, seat]
