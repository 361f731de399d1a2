"""The end of a turn, for a leaf that counts cards which are not its seat's own.

A node leaves out what its plans spend, take and draw, and scores the rivals once for all of them.
Such a leaf would then see other counts in play than in training. So every seat is scored anew, in
the position with the counts that the plan leaves.
"""

from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Record, jit
from ntuple.game.board import Board
from ntuple.game.cards import Cards, nth_card, one
from ntuple.leaves.evaluator import odds_of
from ntuple.players.agent import Agent
from ntuple.players.search.cache import aim, position_key, score_of
from ntuple.players.search.decision import Decision


@jit
def score_counted(
    agent: Agent, decision: Decision, board: Board, node: Record, hand: Cards, bought: Cards
) -> tuple[int, float]:
    """The planner's score with this hand and this new development card, and its rivals' odds.

    Each rival's part of those is left in `ending_odds`.
    """
    state, planner, world = decision.ending, decision.seat, decision.worlds[0]
    assign(state, node.state)
    state.played = world.played + world.dev[planner] - state.dev[planner]
    if bought:
        state.dev[planner] += bought
        state.deck -= one(nth_card(state.deck, 0))  # a leaf sees only its size
    for seat in range(board.players):
        state.hand[seat] += decision.hand_change[seat]
    state.hand[planner] = hand

    position, handle = position_key(agent, board, state), decision.scratch_handle
    rivals = 0.0
    for rival in range(board.players):
        if rival != planner:
            aim(agent, board, state, position, rival, state.dev[rival], handle)
            score = score_of(agent, board, state, handle, state.hand[rival])
            # `scale` has the change of its own hand already, as a mean over the worlds.
            score -= decision.change_score[rival]
            decision.ending_odds[rival] = odds_of(score) * decision.scale[rival]
            rivals += decision.ending_odds[rival]
    aim(agent, board, state, position, planner, state.dev[planner], handle)
    return score_of(agent, board, state, handle, hand), rivals


@jit
def note_shares(decision: Decision, board: Board, rivals: float) -> None:
    """Keep each rival's share of the odds that `score_counted` has just given."""
    for rival in range(board.players):
        if rival != decision.seat:
            decision.shares[rival] = decision.ending_odds[rival] / rivals
