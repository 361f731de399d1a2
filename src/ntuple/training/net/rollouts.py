"""Sibling positions, labelled by averaged rollouts.

Stored games show one ending of each turn, while a search compares many. Here a turn is played
again with the same dice and different misjudgements, and each ending is played on with the same
dice as its siblings, so that the labels differ by little but the choice.
"""

import numpy as np

from ntuple.arena.loop import next_move
from ntuple.arena.luck.hands import add_luck
from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Array, Record, jit, record_type
from ntuple.game.board import Board
from ntuple.game.moves import apply_move
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import STATE, Phase, State, reset_state
from ntuple.game.streams import below, draw
from ntuple.leaves.evaluator import win_chances
from ntuple.players.acting import sit_down
from ntuple.training.episode import ends_turn
from ntuple.training.net.samples import Samples, write_position
from ntuple.training.net.settings import MAX_SIBLINGS

ROLLOUTS = record_type(
    branches=np.int64,
    siblings=np.int64,
    rollouts=np.int64,
    horizon=np.int64,
    # Scratch
    stem=STATE,
    endings=(STATE, MAX_SIBLINGS),
    luck=(np.float64, MAX_SEATS),
    chances=(np.float64, MAX_SEATS),
)
_DECISIONS_APART = 1024  # a decision's number keys its misjudgements, and no turn has so many


@jit
def branch_game(
    plan: Record, work: Record, table: Record, board: Board, moves: Array, key: int, out: Samples
) -> None:
    """Add samples from a game that `label_game` has accepted. `work` is a RETURNS record.

    The table's players must keep no history, since they join the game midway.
    """
    for branch in range(plan.branches):
        branch_key = draw(key, -1 - branch)
        _replay_to_turn(work, board, moves, below(draw(branch_key, -1), len(moves)), plan.stem)
        eldest = work.writer.rows
        for sibling in range(plan.siblings):
            _join(table, board, plan.stem, branch_key, sibling)
            _play_turns(plan, work, table, board, 1)
            if table.state.phase != Phase.OVER:
                row = write_position(work.writer, work.net, board, table.state, out)
                assign(plan.endings[row - eldest], table.state)
                if _repeats(out, eldest, row):
                    work.writer.rows -= 1
        if work.writer.rows == eldest + 1:  # a turn without a choice
            work.writer.rows -= 1
        for row in range(eldest, work.writer.rows):
            out.eldest[row] = eldest
            _roll_out(
                plan, work, table, board, plan.endings[row - eldest], branch_key, out.target[row]
            )


@jit
def _repeats(samples: Samples, first: int, row: int) -> bool:
    """Whether the net cannot tell a row from an earlier one."""
    _, seats, inputs = samples.inputs.shape
    for earlier in range(first, row):
        differences = 0
        for seat in range(seats):
            for place in range(inputs):
                differences += (
                    samples.inputs[row, seat, place] != samples.inputs[earlier, seat, place]
                )
        if not differences:
            return True
    return False


@jit
def _replay_to_turn(work: Record, board: Board, moves: Array, last: int, stem: State) -> None:
    """Find the start of the turn in which a move was made."""
    reset_state(board, work.state)
    assign(stem, work.state)
    for move in moves[:last]:
        assign(work.before, work.state)
        apply_move(board, work.state, move)
        if ends_turn(work.before, move, work.state):
            assign(stem, work.state)


@jit
def _join(table: Record, board: Board, state: State, seed: int, sibling: int) -> None:
    """In the first turn, every sibling but number 0 explores."""
    assign(table.state, state)
    table.seed, table.step = seed, sibling * _DECISIONS_APART
    for seat in range(board.players):
        sit_down(table.agents[seat], board)
        table.agents[seat].settings.explore = 1.0 * (sibling > 0 and seat == state.mover)


@jit
def _play_turns(plan: Record, work: Record, table: Record, board: Board, turns: int) -> None:
    plan.luck.fill(0.0)
    while turns and table.state.phase != Phase.OVER:
        move = next_move(table, board)
        if work.subtract_luck:
            add_luck(work.luck, board, table.state, move, plan.luck)
        assign(table.before, table.state)
        apply_move(board, table.state, move)
        table.step += 1
        if ends_turn(table.before, move, table.state):
            turns, table.step = turns - 1, 0


@jit
def _roll_out(
    plan: Record, work: Record, table: Record, board: Board, start: State, key: int, target: Array
) -> None:
    for rollout in range(plan.rollouts):
        _join(table, board, start, draw(key, rollout), 0)
        _play_turns(plan, work, table, board, plan.horizon)
        win_chances(work.net, board, table.state, work.writer.scratch_view, plan.chances)
        for seat in range(board.players):
            target[seat] += (plan.chances[seat] - plan.luck[seat]) / plan.rollouts
