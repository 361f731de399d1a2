"""Sibling positions, labelled by averaged rollouts.

Stored games show one ending of each turn, while a search compares many. Here a turn is played
again with the same dice and different misjudgements, and each ending is played on with the same
dice as its siblings, so that the labels differ by little but the choice.
"""

from dataclasses import replace

import numpy as np

from ntuple.arena.loop import next_move
from ntuple.arena.luck.hands import LUCK, add_luck
from ntuple.arena.play import seat_players
from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Array, Record, jit, new_record, record_type
from ntuple.defaults import shipped_config
from ntuple.game.board import Board
from ntuple.game.moves import apply_move
from ntuple.game.rules import MAX_SEATS, Rules
from ntuple.game.state import STATE, Phase, State, reset_state
from ntuple.game.streams import below, draw
from ntuple.leaves.evaluator import EVALUATOR, VIEW, win_chances
from ntuple.leaves.interface import Leaf
from ntuple.players.acting import sit_down
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings
from ntuple.training.episodes import Episodes, ends_turn
from ntuple.training.net.samples import Samples, Writer, write_position
from ntuple.training.net.settings import MAX_SIBLINGS, Target

_PLAN = record_type(
    branches=np.int64,
    siblings=np.int64,
    rollouts=np.int64,
    horizon=np.int64,
    subtract_luck=np.bool_,
    net=EVALUATOR,
    # Scratch
    scratch_view=VIEW,
    luck_work=LUCK,
    stem=STATE,
    endings=(STATE, MAX_SIBLINGS),
    luck=(np.float64, MAX_SEATS),
    chances=(np.float64, MAX_SEATS),
)
_DECISIONS_APART = 1024  # a decision's number keys its misjudgements, and no turn has so many


class Rollouts:
    def __init__(self, target: Target, net: Leaf, guide: Leaf, rules: Rules) -> None:
        """The guide plays them, and values their luck. The net values where they end."""
        self._plan = new_record(_PLAN)
        for name in ("branches", "siblings", "rollouts", "horizon", "subtract_luck"):
            self._plan[name] = getattr(target, name)
        v1 = SearchSettings(**shipped_config("search", "v1"))
        # These players keep no history, which they must not, since they join a game midway.
        settings = replace(v1, depth=1, belief="counts", worlds=2, explore_noise=0.25)
        self._table, players = seat_players(rules, [Search(guide, settings)] * rules.players)
        self._kept_alive = (
            players,
            guide.install(self._plan["luck_work"]["leaf"]),
            net.install(self._plan["net"]),
        )

    def branch(self, writer: Writer, episodes: Episodes, keys: Array) -> None:
        """Add the siblings of some turns in each game, which its key picks."""
        for game, key in enumerate(keys):
            _branch_game(self._plan, writer, self._table, episodes, game, key)


@jit
def _branch_game(
    plan: Record,
    writer: Writer,
    table: Record,
    episodes: Episodes,
    game: int,
    key: int,
) -> None:
    board, out = episodes.positions.boards[game], writer.samples
    for branch in range(plan.branches):
        branch_key = draw(key, -1 - branch)
        _pick_turn(episodes, game, draw(branch_key, -1), plan.stem)
        eldest = writer.work.rows
        for sibling in range(plan.siblings):
            _join(table, board, plan.stem, branch_key, sibling)
            _play_turns(plan, table, board, 1)
            if table.state.phase != Phase.OVER:
                row = write_position(writer, board, table.state)
                assign(plan.endings[row - eldest], table.state)
                if _repeats(out, eldest, row):
                    writer.work.rows -= 1
        if writer.work.rows == eldest + 1:  # a turn without a choice
            writer.work.rows -= 1
        for row in range(eldest, writer.work.rows):
            out.eldest[row] = eldest
            _roll_out(plan, table, board, plan.endings[row - eldest], branch_key, out.target[row])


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
def _pick_turn(episodes: Episodes, game: int, bits: int, stem: State) -> None:
    """Find the start of a random move's turn, so that a busy turn is picked more often."""
    first, end = episodes.start[game], episodes.start[game + 1]
    move = below(bits, episodes.moves_made[end - 1])
    reset_state(episodes.positions.boards[game], stem)
    for position in range(first, end):
        if episodes.moves_made[position] <= move:
            assign(stem, episodes.positions.states[position])


@jit
def _join(table: Record, board: Board, state: State, seed: int, sibling: int) -> None:
    """In the first turn, every sibling but number 0 explores."""
    assign(table.state, state)
    table.seed, table.step = seed, sibling * _DECISIONS_APART
    for seat in range(board.players):
        sit_down(table.agents[seat], board)
        explores = sibling > 0 and seat == state.mover
        table.agents[seat].settings.explore = 1.0 if explores else 0.0


@jit
def _play_turns(plan: Record, table: Record, board: Board, turns: int) -> None:
    plan.luck.fill(0.0)
    while turns and table.state.phase != Phase.OVER:
        move = next_move(table, board)
        if plan.subtract_luck:
            add_luck(plan.luck_work, board, table.state, move, plan.luck)
        assign(table.before, table.state)
        apply_move(board, table.state, move)
        table.step += 1
        if ends_turn(table.before, move, table.state):
            turns, table.step = turns - 1, 0


@jit
def _roll_out(
    plan: Record, table: Record, board: Board, start: State, key: int, target: Array
) -> None:
    for rollout in range(plan.rollouts):
        _join(table, board, start, draw(key, rollout), 0)
        _play_turns(plan, table, board, plan.horizon)
        win_chances(plan.net, board, table.state, plan.scratch_view, plan.chances)
        for seat in range(board.players):
            target[seat] += (plan.chances[seat] - plan.luck[seat]) / plan.rollouts
