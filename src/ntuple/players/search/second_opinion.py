"""A model's opinion of a decision's best choices, asked in one batch.

A model is too slow to score the thousands of hands that a decision compares, so the fast leaf under
it finds the choices. Both then judge the positions that each choice can lead to, and its odds are
multiplied by the ratio of the model's odds to the fast leaf's. So a model that agrees changes
nothing, and what the search knows beyond those positions is kept: the other worlds, and the
builds that follow a steal.
"""

from typing import Any

import numpy as np

from ntuple.compiler.callback import call_python
from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Array, Record, jit, new_record, record_type
from ntuple.compiler.pointers import Slot, address_of, record_reader
from ntuple.game.actions import NO_VICTIM, Action, Kind, kind_of, second_of, with_outcome
from ntuple.game.board import BOARD, Board
from ntuple.game.cards import KINDS, Cards, count, total
from ntuple.game.moves import apply_move, end_turn
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import STATE, Phase, State
from ntuple.leaves.evaluator import odds_of
from ntuple.leaves.interface import Leaf
from ntuple.leaves.positions import Positions
from ntuple.players.agent import AGENT, Agent
from ntuple.players.search.decision import CHOICE, DECISION, Decision
from ntuple.players.settings import MAX_CHOICES

_MAX_ENDINGS = MAX_CHOICES * KINDS
_FAST, _MODEL = 0, 1
_ALMOST_WON = 1 - 1e-12  # only a win is worth 1

_WORK = record_type(
    ask=np.int64,  # the `id` of the function that fills `scores`
    board=(BOARD, 1),
    # The positions that the choices end in
    count=np.int64,
    states=(STATE, _MAX_ENDINGS),
    choice=(np.int64, _MAX_ENDINGS),
    chance=(np.float64, _MAX_ENDINGS),
    scores=(np.int64, (2, _MAX_ENDINGS, MAX_SEATS)),  # _FAST and _MODEL
    # By choice
    rank=(np.float64, MAX_CHOICES),
    judged=(CHOICE, MAX_CHOICES),
)
_work_at = record_reader(_WORK)

REJUDGE = Slot(None, AGENT, DECISION, BOARD, int)
"""(agent, decision, board, kept): give the choices new values, and keep so many of the best."""


def install_second_opinion(agent: Agent, leaf: Leaf) -> object:
    """If the leaf has one. Keep the result alive while the agent is in use."""
    opinion = leaf.second_opinion()
    if opinion is None:
        return None
    work = new_record(_WORK)
    ask = _asker(work, opinion.scores)
    work["ask"] = id(ask)
    agent["rejudge"], agent["rejudge_workspace"] = REJUDGE.address(_rejudge), address_of(work)
    agent["rejudged_choices"] = opinion.choices
    return work, ask


def _asker(work: Record, scorer: Any) -> Any:
    boards, states = np.asarray(work["board"]).view(BOARD), np.asarray(work["states"]).view(STATE)
    scores, board_of = work["scores"], np.zeros(_MAX_ENDINGS, np.int64)

    def ask() -> None:
        endings = work["count"]
        positions = Positions(boards, board_of[:endings], states[:endings])
        scores[:, :endings, : positions.players] = scorer(positions)

    return ask


@jit
def _rejudge(agent: Agent, decision: Decision, board: Board, kept: int) -> None:
    if decision.choice_count > 1 and decision.choices[0].value < 1:
        _reorder(_work_at(agent.rejudge_workspace), decision, board)
    decision.choice_count = min(decision.choice_count, kept)


@jit
def _reorder(work: Record, decision: Decision, board: Board) -> None:
    assign(work.board[0], board)
    work.count = 0
    for index in range(decision.choice_count):
        _add_endings(work, board, decision.worlds[0], decision.choices[index], index)
    call_python(work.ask)

    # An opening's road is improved after its site is ranked. That alone must not change the order.
    ceiling = 1.0
    for index in range(decision.choice_count):
        choice = decision.choices[index]
        factor = _odds(work, board, decision.seat, index, _MODEL)
        factor /= _odds(work, board, decision.seat, index, _FAST)
        ceiling = min(ceiling, choice.value)
        work.rank[index] = ceiling / (1 - min(ceiling, _ALMOST_WON)) * factor
        assign(work.judged[index], choice)
        if factor != 1:
            weight = choice.value * factor
            work.judged[index].value = min(weight / (weight + 1 - choice.value), _ALMOST_WON)
    for place in range(decision.choice_count):
        best = 0
        for index in range(decision.choice_count):
            best = index if work.rank[index] > work.rank[best] else best
        assign(decision.choices[place], work.judged[best])
        work.rank[best] = -1.0


@jit
def _add_endings(work: Record, board: Board, world: State, choice: Record, index: int) -> None:
    """One for each card that the choice's last action can draw or steal, or else just one."""
    last = choice.actions[0]
    pile = _pile_of(world, last)
    for card in range(KINDS if pile else 1):
        if pile and not count(pile, card):
            continue
        state = work.states[work.count]
        work.choice[work.count] = index
        work.chance[work.count] = count(pile, card) / total(pile) if pile else 1.0
        work.count += 1
        assign(state, world)
        for place in range(choice.length - 1, 0, -1):
            apply_move(board, state, choice.actions[place])
        # As a move, the end of the turn could win the game for the next seat, on sampled cards.
        if last != Kind.END_TURN:
            apply_move(board, state, with_outcome(last, card))
        if state.rolled and state.phase != Phase.OVER:
            end_turn(board, state)


@jit
def _pile_of(world: State, last: Action) -> Cards:
    if last == Kind.BUY_DEV:
        return world.deck
    if kind_of(last) == Kind.ROBBER and second_of(last) != NO_VICTIM:
        return world.hand[second_of(last)]
    return 0


@jit
def _odds(work: Record, board: Board, seat: int, index: int, judge: int) -> float:
    """That the seat wins after one choice, over its endings."""
    wins = losses = 0.0
    for ending in range(work.count):
        if work.choice[ending] == index:
            own, rivals = _shares(board, seat, work.scores[judge, ending])
            if work.states[ending].winner == seat:
                own, rivals = _ALMOST_WON, 1 - _ALMOST_WON
            wins += work.chance[ending] * own
            losses += work.chance[ending] * rivals
    return wins / losses


@jit
def _shares(board: Board, seat: int, scores: Array) -> tuple[float, float]:
    own, rivals = odds_of(scores[seat]), 0.0
    for rival in range(board.players):
        rivals += odds_of(scores[rival]) if rival != seat else 0.0
    return own / (own + rivals), rivals / (own + rivals)
