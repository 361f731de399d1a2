"""The positions of a stored game, labelled with TD(lambda) returns by the net as it stands."""

import numpy as np

from ntuple.arena.luck.hands import LUCK, add_luck
from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Array, Record, jit, record_type
from ntuple.game.board import Board
from ntuple.game.legal import MAX_ACTIONS
from ntuple.game.replay import replay_move
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import STATE, Phase, in_setup, reset_state
from ntuple.game.streams import draw, fraction
from ntuple.leaves.evaluator import EVALUATOR, seat_odds
from ntuple.training.episode import ends_turn
from ntuple.training.net.samples import SAMPLE_WRITER, Samples, write_position

RETURNS = record_type(
    net=EVALUATOR,
    luck=LUCK,
    writer=SAMPLE_WRITER,
    keep=np.float64,
    keep_setup=np.float64,
    lam=np.float64,
    subtract_luck=np.bool_,
    # Scratch
    state=STATE,
    before=STATE,
    legal=(np.int64, MAX_ACTIONS),
)
TURN = record_type(
    odds=(np.float64, MAX_SEATS),  # by the net, in a position between turns
    luck=(np.float64, MAX_SEATS),  # of the turn that follows
    row=np.int64,  # of its sample, or _LEFT_OUT
)
_LEFT_OUT = -1


@jit
def label_game(
    work: Record, board: Board, moves: Array, key: int, turns: Array, samples: Samples
) -> bool:
    """Add samples, chosen by `key`. Returns whether the game can have happened."""
    state, positions = work.state, 0
    reset_state(board, state)
    for move in moves:
        assign(work.before, state)
        if not replay_move(board, state, move, work.legal):
            return False
        if work.subtract_luck and positions:
            add_luck(work.luck, board, work.before, move, turns[positions - 1].luck)
        if ends_turn(work.before, move, state):
            turn = turns[positions]
            turn.row = _LEFT_OUT
            keep = work.keep_setup if in_setup(work.before) else work.keep
            if fraction(draw(key, positions)) < keep:
                turn.row = write_position(work.writer, work.net, board, state, samples)
            for seat in range(board.players):
                turn.odds[seat] = seat_odds(work.net, board, state, seat, work.writer.scratch_view)
                turn.luck[seat] = 0.0
            positions += 1
    for seat in range(board.players):
        # A game that reached the turn cap counts as shared.
        target = 1 / board.players if state.winner < 0 else 1.0 * (seat == state.winner)
        for position in range(positions - 1, -1, -1):
            turn, together = turns[position], 0.0
            target -= turn.luck[seat]
            if turn.row != _LEFT_OUT:
                samples.target[turn.row, seat] = target
            for other in range(board.players):
                together += turn.odds[other]
            target = work.lam * target + (1 - work.lam) * turn.odds[seat] / together
    return state.phase == Phase.OVER
