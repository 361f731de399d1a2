"""The compiled steps of a batch of games."""

import numpy as np

from ntuple.arena.loop import TABLE, make_move, next_move, start_game
from ntuple.compiler.intrinsics import assign, clear, lowest_bit, unsigned_shift
from ntuple.compiler.jit import Array, Code, Record, jit, record_type
from ntuple.compiler.pointers import record_reader
from ntuple.game.board import BOARD
from ntuple.game.chance import resolve
from ntuple.game.legal import is_legal
from ntuple.game.state import NOBODY, STATE, Phase, observe
from ntuple.game.streams import Stream, draw
from ntuple.rl.choices import code_of_choice, fill_mask
from ntuple.rl.rows import ROW, begin_row, finish_row

_NEXT_GAME = -1  # the stream of a seed that gives the next one

GAME = record_type(
    table=np.int64,  # an address. Opponents that remember nothing serve all games from one
    seed=np.int64,
    step=np.int64,
    wanted=np.int64,  # a mask of the learners' seats, or 0 for the one that the seed picks
    learners=np.int64,
    state=STATE,
    board=BOARD,
    row=ROW,  # as `begin_row` leaves it
)
_table_at = record_reader(TABLE)


class Outcome(Code):
    GOES_ON = 0
    CAPPED = 1
    # These end a game by its rules.
    WON = 2  # by a learner
    LOST = 3
    FORFEITED = 4  # by an illegal action


@jit
def begin_games(games: Array) -> None:
    for index in range(len(games)):
        _begin(games[index])


@jit
def show_games(games: Array, seat: int, rows: Array, masks: Array) -> None:
    for index in range(len(games)):
        _show(games[index], seat, rows[index], masks[index])


@jit
def step_games(games: Array, choices: Array, rows: Array, masks: Array, outcomes: Array) -> None:
    for index in range(len(games)):
        game = games[index]
        if game.state.phase == Phase.OVER:
            game.seed = unsigned_shift(draw(game.seed, _NEXT_GAME), 1)
            _begin(game)
            outcomes[index] = Outcome.GOES_ON
        else:
            outcomes[index] = _step(game, choices[index])
        _show(game, NOBODY, rows[index], masks[index])


@jit
def _begin(game: Record) -> None:
    table = _table_at(game.table)
    game.learners = game.wanted if game.wanted else 1 << game.seed % game.board.players
    start_game(table, game.board, game.seed)
    begin_row(game.board, game.row)
    _let_opponents_play(game, table)


@jit
def _step(game: Record, choice: int) -> int:
    table, board, state = _table_at(game.table), game.board, game.state
    code = code_of_choice(board, state, choice)
    if not is_legal(board, state, code, table.legal):
        state.phase = Phase.OVER
        return Outcome.FORFEITED
    assign(table.state, state)
    table.seed, table.step = game.seed, game.step
    make_move(table, board, resolve(state, code, draw(game.seed, Stream.CHANCE)))
    _let_opponents_play(game, table)
    if state.phase != Phase.OVER:
        return Outcome.GOES_ON
    if state.winner == NOBODY:
        return Outcome.CAPPED
    return Outcome.WON if game.learners >> state.winner & 1 else Outcome.LOST


@jit
def _let_opponents_play(game: Record, table: Record) -> None:
    while table.state.phase != Phase.OVER and not game.learners >> table.state.actor & 1:
        make_move(table, game.board, next_move(table, game.board))
    assign(game.state, table.state)
    game.step = table.step


@jit
def _show(game: Record, seat: int, row: Record, mask: Record) -> None:
    table, board, state = _table_at(game.table), game.board, game.state
    if seat == NOBODY:
        seat = lowest_bit(game.learners)
    observe(board, state, seat, table.seen)
    assign(row, game.row)
    finish_row(board, table.seen, seat, row)
    if state.actor == seat and state.phase != Phase.OVER:
        fill_mask(board, table.seen, table.legal, mask)
    else:
        clear(mask)
        mask.allowed[0] = state.phase == Phase.OVER  # so that a sampler has something to pick
