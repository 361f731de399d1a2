"""The compiled game loop."""

import numpy as np

from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Array, Record, jit, record_type
from ntuple.game.actions import Action, Kind
from ntuple.game.board import Board, deal_board
from ntuple.game.chance import resolve
from ntuple.game.legal import MAX_ACTIONS, is_legal, legal_actions
from ntuple.game.moves import apply_move
from ntuple.game.replay import store_tiles
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import STATE, Phase, reset_state
from ntuple.game.streams import Stream, below, draw
from ntuple.players.acting import act, sit_down, watch
from ntuple.players.agent import AGENT
from ntuple.players.relations import call_of

MOVES_PER_TURN = 256
"""Room in a record, as a mean over a game that lasts until the turn cap."""

TABLE = record_type(
    state=STATE,
    seed=np.int64,
    step=np.int64,  # moves in this turn
    agents=(AGENT, MAX_SEATS),
    # Scratch
    seen=STATE,
    before=STATE,
    legal=(np.int64, MAX_ACTIONS),
)
RESULT = record_type(winner=np.int64, turns=np.int64, length=np.int64)


@jit
def start_game(table: Record, board: Board, seed: int) -> None:
    deal_board(board, seed)
    reset_state(board, table.state)
    table.seed, table.step = seed, 0
    for seat in range(board.players):
        sit_down(table.agents[seat], board)


@jit
def next_move(table: Record, board: Board) -> Action:
    """Ask the seat to act, and let chance have its say."""
    state = table.state
    chosen = act(table.agents[state.actor], board, state, table.seed, table.step, table.seen)
    always_legal = Kind.END_TURN if state.phase == Phase.MAIN else -1
    if chosen != always_legal and not is_legal(board, state, chosen, table.legal):
        raise RuntimeError("A player chose an illegal action.")
    return resolve(state, chosen, draw(table.seed, Stream.CHANCE))


@jit
def make_move(table: Record, board: Board, move: Action) -> None:
    assign(table.before, table.state)
    apply_move(board, table.state, move)
    table.step = 0 if move == Kind.END_TURN else table.step + 1
    for seat in range(board.players):
        watch(table.agents[seat], board, table.before, move, table.state)
    if move == Kind.END_TURN and table.agents[table.before.mover].calls:
        named = call_of(board, table.state, table.before.mover)
        for seat in range(board.players):
            table.agents[seat].relations.named = named


@jit
def finish_game(table: Record, board: Board, moves: Array, made: int, result: Record) -> None:
    """Play to the end, and write the moves after the `made` that `moves` already has."""
    while table.state.phase != Phase.OVER:
        if made == move_room(board):
            raise RuntimeError("A game has too many moves to record.")
        moves[made] = next_move(table, board)
        make_move(table, board, moves[made])
        made += 1
    result.winner, result.turns, result.length = table.state.winner, table.state.turn, made


@jit
def play_batch(
    table: Record, board: Board, seeds: Array, results: Array, tiles: Array, moves: Array
) -> int:
    """Play a game for each seed, for as long as `moves` has room. Returns how many were played."""
    used = 0
    for game in range(len(seeds)):
        if len(moves) - used < move_room(board):
            return game
        start_game(table, board, seeds[game])
        finish_game(table, board, moves[used:], 0, results[game])
        store_tiles(board, tiles[game])
        used += results[game].length
    return len(seeds)


@jit
def move_room(board: Board) -> int:
    return MOVES_PER_TURN * (board.turn_cap + MAX_SEATS)


@jit
def play_randomly(table: Record, board: Board, first_seed: int, games: int) -> int:
    """The engine alone: list the legal actions, pick one, apply it. Returns the actions made."""
    state, actions = table.state, 0
    for seed in range(first_seed, first_seed + games):
        deal_board(board, seed)
        reset_state(board, state)
        picks, chance = draw(seed, Stream.PLAYERS), draw(seed, Stream.CHANCE)
        while state.phase != Phase.OVER:
            options = legal_actions(board, state, table.legal)
            chosen = table.legal[below(draw(picks, actions), options)]
            apply_move(board, state, resolve(state, chosen, chance))
            actions += 1
    return actions
