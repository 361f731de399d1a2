"""A stored game, position by position: as it was, and as one seat could know it."""

from typing import NamedTuple, Self

import numpy as np

from ntuple.belief.engine import TRACKER
from ntuple.belief.interface import BELIEF, EXPECTATION, Belief, expect_hands, reset_belief, witness
from ntuple.belief.midgame import join_game
from ntuple.belief.ranges import hand_ranges
from ntuple.belief.worlds import sample_world
from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Array, Record, jit, new_record
from ntuple.game.board import Board
from ntuple.game.cards import FULL_BANK
from ntuple.game.legal import MAX_ACTIONS
from ntuple.game.records import Games
from ntuple.game.replay import board_of, impossible_game, replay_move
from ntuple.game.state import NOBODY, STATE, Phase, State, new_state, observe
from ntuple.game.streams import draw
from ntuple.leaves.interface import Leaf
from ntuple.leaves.positions import chances_of
from ntuple.leaves.why.judge import positions_on

_WORLDS = 8  # deals of the hidden cards, over which a seat's view of the win chances is averaged


class Knowledge(NamedTuple):
    cards: np.ndarray  # the mean that the seat expects, by position, holder and resource
    fewest: np.ndarray
    most: np.ndarray
    chances: np.ndarray | None  # as `Hindsight.chances` gives them


class Hindsight:
    def __init__(self, board: Board, moves: np.ndarray, states: np.ndarray) -> None:
        """`states` are those before each move, and at the end."""
        self.board, self.moves, self.states = board, moves, states
        phase = states["phase"]
        begins = np.diff(states["turn"], prepend=0) > 0
        begins[1:] |= phase[:-1] == Phase.SETUP_ROAD
        begins[0] = True
        self.starts = np.flatnonzero(begins | (phase == Phase.OVER))
        """The positions between turns or placements, which are all that a leaf can judge."""

    @classmethod
    def of(cls, games: Games, index: int) -> Self:
        board = board_of(games, index)
        if game := cls.from_moves(board, new_state(board), games.moves_of(index)):
            return game
        raise impossible_game(games, index)

    @classmethod
    def from_moves(cls, board: Board, first: State, moves: np.ndarray) -> Self | None:
        """None if one of them is impossible."""
        states = np.zeros(len(moves) + 1, STATE)
        states[0] = first
        possible = _fill_states(board, moves, states, np.zeros(MAX_ACTIONS, np.int64))
        return cls(board, moves, states) if possible else None

    def chances(self, leaf: Leaf) -> np.ndarray:
        """Each seat's chance to win at each of `starts`, from the true cards."""
        return self._judged(leaf, self.states[self.starts])

    def knowledge(self, seat: int, leaf: Leaf | None) -> Knowledge:
        """What the seat knows if it counts cards perfectly."""
        belief, expected = new_record(BELIEF), np.zeros(len(self.states), EXPECTATION)
        _kept_alive = TRACKER.install(belief, seat)
        worlds = np.zeros((len(self.starts), _WORLDS), STATE)
        ranges, seen = np.zeros((2, *expected["cards"].shape), np.int64), new_record(STATE)
        course = self.board, self.states, self.moves, self.starts
        _follow(belief, *course, expected, ranges, worlds, seen)
        if leaf is None:
            return Knowledge(expected["cards"], ranges[0], ranges[1], None)
        chances = self._judged(leaf, worlds.ravel()).reshape(*worlds.shape, -1)
        return Knowledge(expected["cards"], ranges[0], ranges[1], chances.mean(axis=1))

    def _judged(self, leaf: Leaf, states: np.ndarray) -> np.ndarray:
        chances = chances_of(leaf.scores(positions_on(self.board, states)))
        winners = states["winner"][:, None]
        return np.where(winners == NOBODY, chances, winners == np.arange(chances.shape[1]))


@jit
def take_seat(belief: Belief, board: Board, first: State, seen: State) -> None:
    """For a belief that was just reset. A game may begin with cards in hand."""
    if first.bank != FULL_BANK:
        observe(board, first, belief.seat, seen)
        join_game(belief, board, seen)


@jit
def _fill_states(board: Board, moves: Array, states: Array, scratch: Array) -> bool:
    for index in range(len(moves)):
        assign(states[index + 1], states[index])
        if not replay_move(board, states[index + 1], moves[index], scratch):
            return False
    return True


@jit
def _follow(
    belief: Belief,
    board: Board,
    states: Array,
    moves: Array,
    starts: Array,
    expected: Array,
    ranges: Array,
    worlds: Array,
    seen: Record,
) -> None:
    reset_belief(belief.reset, (belief, board))
    take_seat(belief, board, states[0], seen)
    start = 0
    for index in range(len(states)):
        if index:
            witness(
                belief.witness, (belief, board, states[index - 1], moves[index - 1], states[index])
            )
        observe(board, states[index], belief.seat, seen)
        expect_hands(belief.expect, (belief, board, seen, expected[index]))
        hand_ranges(belief, ranges[0, index], ranges[1, index])
        if start < len(starts) and starts[start] == index:
            for world in range(_WORLDS):
                sample_world(belief, board, seen, draw(0, world), worlds[start, world])
            start += 1
