"""Where the robber goes. A move's value is the exact mean over the card that it may steal."""

from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Code, jit
from ntuple.game.actions import NO_VICTIM, Kind, first_of, second_of
from ntuple.game.board import Board
from ntuple.game.cards import KINDS, Dev, one, total
from ntuple.game.pieces import add_knight
from ntuple.leaves.evaluator import odds_of
from ntuple.players.agent import Agent
from ntuple.players.search.decision import Decision, add_choice, is_wanted, prepend, take_options
from ntuple.players.search.planner import plan_from, score_ending
from ntuple.players.search.rivals import note_exchange, reset_scale
from ntuple.players.search.tree import is_forbidden, judge, new_root
from ntuple.players.shortlists import list_robber_moves

_LONG_LIST = 8
"""More robber moves than this could fill the tree, so each overwrites the nodes of the last."""
_NO_CARD = KINDS


class Look(Code):
    """How the rest of the turn is valued."""

    STILL = 0  # as if nothing were built
    BOOSTED = 1  # as if the card and the builds raised the odds by the decision's `boosts`
    PLAN = 2


@jit
def choose_robber(agent: Agent, decision: Decision, board: Board, by_knight: bool) -> None:
    state, shortlist = decision.worlds[0], decision.shortlist
    listed = state
    if by_knight and board.friendly_to:
        # A rival who loses Largest Army to this knight may be left with too few points to rob.
        listed = decision.scratch_state
        assign(listed, state)
        add_knight(listed, decision.seat)
    limit = min(agent.settings.robber_moves, decision.longest_list)
    list_robber_moves(board, listed, decision.seat, limit, shortlist)
    moves, nodes, draws = take_options(decision), decision.node_count, decision.draw_count
    # Before the roll the position is one between turns already, so nothing is planned.
    look = Look.PLAN if state.rolled else Look.STILL
    once = agent.settings.plans_robber_once and not agent.leaf_counts_cards
    for place in range(moves):
        move = decision.options[place]
        if is_forbidden(agent, move):
            continue
        if moves > _LONG_LIST:
            decision.node_count, decision.draw_count = nodes, draws
        root = _root_with_robber(agent, decision, board, first_of(move), by_knight)
        if look == Look.PLAN and once and place + 1 < moves:
            _note_boosts(agent, decision, board, root)
            look = Look.BOOSTED
        value = _value_of_steal(agent, decision, board, root, second_of(move), look)
        if is_wanted(decision, value):
            choice = add_choice(decision, value)
            prepend(choice, move)
            if by_knight:
                prepend(choice, Kind.KNIGHT)


@jit
def _note_boosts(agent: Agent, decision: Decision, board: Board, root: int) -> None:
    """What a stolen card lets one build hardly depends on the hex, so one hex stands for all."""
    still = _value_with(agent, decision, board, root, _NO_CARD, Look.STILL)
    for card in range(_NO_CARD + 1):
        planned = _value_with(agent, decision, board, root, card, Look.PLAN)
        decision.boosts[card] = _odds(planned) / _odds(still)


@jit
def _odds(chance: float) -> float:
    return max(chance, 1e-12) / max(1 - chance, 1e-12)


@jit
def _root_with_robber(
    agent: Agent, decision: Decision, board: Board, tile: int, by_knight: bool
) -> int:
    state = decision.worlds[0]
    root = new_root(decision, board, state)
    after = decision.nodes[root].state
    after.robber = tile
    if by_knight:
        after.dev[decision.seat] -= one(Dev.KNIGHT)
        add_knight(after, decision.seat)
    if not state.rolled:
        after.mover, after.turn = state.mover, state.turn
    judge(agent, decision, board, decision.nodes[root])
    return root


@jit
def _value_of_steal(
    agent: Agent, decision: Decision, board: Board, root: int, victim: int, look: int
) -> float:
    if victim == NO_VICTIM:
        return _value_with(agent, decision, board, root, _NO_CARD, look)
    value, held = 0.0, total(decision.worlds[0].hand[victim])
    for resource in range(KINDS):
        chance = decision.shortlist.terms.expected.cards[victim, resource] / held
        if chance > 0:
            note_exchange(agent, decision, board, victim, one(resource), 0)
            value += chance * _value_with(agent, decision, board, root, resource, look)
            reset_scale(decision)
    # Rounding must not rank a win that needs the robber first above a win that needs nothing.
    return min(value, 1.0)


@jit
def _value_with(
    agent: Agent, decision: Decision, board: Board, root: int, card: int, look: int
) -> float:
    hand = decision.worlds[0].hand[decision.seat]
    if card != _NO_CARD and look != Look.BOOSTED:
        hand += one(card)
    if look == Look.PLAN:
        return plan_from(agent, decision, board, root, hand)
    score, rivals = score_ending(agent, decision, board, decision.nodes[root], hand)
    own = odds_of(score) * (decision.boosts[card] if look == Look.BOOSTED else 1.0)
    return own / (own + rivals)
