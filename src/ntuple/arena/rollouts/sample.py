"""One rollout: deal the hidden cards, make a choice, play on, and subtract the luck.

All that is random in it follows from its key. So choices that share a key meet the same hidden
cards, dice and deck, and differ by little but themselves. Nothing here allocates, and nothing but
`open_cards` reads past the seat's observation, so a player may call it in the middle of a game.
"""

import numpy as np

from ntuple.arena.loop import TABLE, make_move, next_move
from ntuple.arena.luck.hands import LUCK, add_luck
from ntuple.belief.evidence import holds
from ntuple.belief.interface import Belief, reset_belief
from ntuple.belief.ledger import ledger_at, live_world
from ntuple.belief.midgame import join_game
from ntuple.belief.worlds import sample_world
from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Record, jit, record_type
from ntuple.game.actions import Action
from ntuple.game.board import BOARD, Board
from ntuple.game.cards import FULL_BANK, excess
from ntuple.game.chance import resolve
from ntuple.game.legal import is_legal
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import Phase, State, observe
from ntuple.game.streams import Stream, draw
from ntuple.leaves.evaluator import EVALUATOR, VIEW, win_chances
from ntuple.players.acting import sit_down

ROLLOUT = record_type(
    table=TABLE,  # who plays
    leaf=EVALUATOR,  # values the position at the horizon
    luck_work=LUCK,
    horizon=np.int64,  # turns to play, with the one at hand
    trading=np.bool_,  # False: no player trades after the turn at hand
    open_cards=np.bool_,
    # Measures of the work so far, which repeat exactly
    turns=np.int64,
    evaluations=np.int64,  # by the players
    chances=(np.float64, MAX_SEATS),  # each seat's, less its luck, by the last rollout
    # Scratch
    board=BOARD,
    scratch_view=VIEW,
    luck=(np.float64, MAX_SEATS),
)
_HIDDEN_CARDS = -1  # a stream of the key, beside those that a game takes from its seed


@jit
def roll_out(
    work: Record, belief: Belief, board: Board, state: State, choice: Record, key: int
) -> float:
    """The chance to win of the belief's seat, after a CHOICE of its own.

    It is right only in the mean: with luck subtracted, one rollout may lie outside 0 to 1.
    """
    deal(work, belief, board, state, key)
    table, world = work.table, work.table.state
    work.luck.fill(0.0)
    for place in range(choice.length - 1, -1, -1):
        # With face-down discards, the bank may lack a card here that the choice counted on.
        if not is_legal(board, world, choice.actions[place], table.legal):
            break
        _make(work, board, resolve(world, choice.actions[place], draw(key, Stream.CHANCE)))
    while world.phase != Phase.OVER and world.turn - state.turn < work.horizon:
        if world.turn > state.turn and not work.trading:
            work.board.trading = False
        _make(work, board, next_move(table, work.board))
    work.turns += max(world.turn - state.turn, 1)

    work.leaf.viewer = belief.seat
    if world.phase != Phase.OVER:
        win_chances(work.leaf, board, world, work.scratch_view, work.chances)
    for seat in range(board.players):
        if world.phase == Phase.OVER:
            work.chances[seat] = seat == world.winner
        work.chances[seat] -= work.luck[seat]
        work.evaluations += table.agents[seat].leaf.evaluations
    return work.chances[belief.seat]


@jit
def deal(work: Record, belief: Belief, board: Board, state: State, key: int) -> None:
    """Set the table in a world that fits what the belief's seat knows."""
    table, world = work.table, work.table.state
    assign(work.board, board)
    table.seed, table.step = key, 0
    work.luck_work.leaf.viewer = belief.seat
    if work.open_cards:
        assign(world, state)
    else:
        observe(board, state, belief.seat, table.seen)
        sample_world(belief, board, table.seen, draw(key, _HIDDEN_CARDS), world)
        if board.face_down_discards:
            world.bank = FULL_BANK
            for seat in range(board.players):
                world.bank = excess(world.bank, world.hand[seat])
    for seat in range(board.players):
        own = table.agents[seat].belief
        sit_down(table.agents[seat], board)
        if own.reset and not (belief.reset and _inherit(own, belief, world)):
            reset_belief(own.reset, (own, board))
            observe(board, world, seat, table.seen)
            join_game(own, board, table.seen)


@jit
def _inherit(heir: Belief, belief: Belief, world: State) -> bool:
    """A player knows what the choosing seat knows, and its own hand. Returns whether those fit.

    A rival's true belief cannot serve, since it holds that rival's true cards.
    """
    ledger, known = ledger_at(heir.memory), ledger_at(belief.memory)
    for seat in range(MAX_SEATS):
        ledger.sure[seat], ledger.spread[seat] = known.sure[seat], known.spread[seat]
    assign(ledger.bounds, known.bounds)
    ledger.worlds = known.worlds
    for index in range(known.worlds):
        assign(live_world(ledger, index), live_world(known, index))
    return holds(ledger, heir.seat, world.hand[heir.seat])


@jit
def _make(work: Record, board: Board, move: Action) -> None:
    add_luck(work.luck_work, board, work.table.state, move, work.luck)
    make_move(work.table, work.board, move)
