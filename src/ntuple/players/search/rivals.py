"""What the sampled worlds say about rivals' hands, as factors on their odds to win."""

from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import inlined, jit
from ntuple.game.board import Board
from ntuple.game.cards import Cards, count, covers, excess, nth_card, one, total
from ntuple.game.moves import end_turn
from ntuple.leaves.evaluator import odds_of
from ntuple.players.agent import Agent
from ntuple.players.search.cache import aim, position_key, score_of
from ntuple.players.search.decision import Decision


@jit
def study_rivals(agent: Agent, decision: Decision, board: Board) -> None:
    """Score each rival's hand in each world, and set `level` to the mean over the worlds."""
    state = decision.standing
    assign(state, decision.worlds[0])
    end_turn(board, state)
    position = position_key(agent, board, state)
    for rival in range(board.players):
        _find_twins(decision, rival)
        if rival == decision.seat:
            continue
        view, scores, odds = decision.rival_views[rival], decision.rival_scores[rival], 0.0
        aim(agent, board, state, position, rival, state.dev[rival], view)
        for index in range(decision.world_count):
            hand, dev = decision.worlds[index].hand[rival], decision.worlds[index].dev[rival]
            twin = decision.twin[rival, index]
            scores[index] = (
                scores[twin] if twin < index else score_of(agent, board, state, view, hand)
            )
            if dev == state.dev[rival]:
                odds += odds_of(scores[index])
            else:
                aim(agent, board, state, position, rival, dev, decision.scratch_handle)
                odds += odds_of(score_of(agent, board, state, decision.scratch_handle, hand))
        decision.level[rival] = odds / decision.world_count / odds_of(scores[0])
    reset_scale(decision)


@jit
def _find_twins(decision: Decision, seat: int) -> None:
    for index in range(decision.world_count):
        twin = 0
        while decision.worlds[twin].hand[seat] != decision.worlds[index].hand[seat]:
            twin += 1
        decision.twin[seat, index], decision.copies[seat, index] = twin, 0
        decision.copies[seat, twin] += 1


@jit
def reset_scale(decision: Decision) -> None:
    for rival in range(len(decision.scale)):
        decision.scale[rival] = decision.level[rival]
        decision.hand_change[rival] = decision.change_score[rival] = 0


@jit
def note_exchange(
    agent: Agent, decision: Decision, board: Board, rival: int, lost: Cards, gained: Cards
) -> None:
    """Until `reset_scale`, plans follow this change of a rival's hand."""
    decision.scale[rival] *= exchange_factor(agent, decision, board, rival, lost, gained)
    note_hand(agent, decision, board, rival, lost, gained)


@jit
def note_hand(
    agent: Agent, decision: Decision, board: Board, rival: int, lost: Cards, gained: Cards
) -> None:
    """For a leaf that counts cards. Where the first world lacks a lost card, another one goes."""
    if not agent.leaf_counts_cards:
        return
    hand = decision.worlds[0].hand[rival]
    kept = excess(hand, lost)
    for _ in range(min(total(excess(lost, hand)), total(kept))):
        kept -= one(nth_card(kept, 0))
    change = decision.hand_change[rival] = kept + gained - hand
    decision.change_score[rival] = score_change(agent, decision, board, rival, 0, change)


@inlined
def score_change(
    agent: Agent, decision: Decision, board: Board, rival: int, world: int, change: Cards
) -> int:
    """What a rival's score gains in one world if these cards are added to its hand."""
    hand = decision.worlds[world].hand[rival] + change
    score = score_of(agent, board, decision.standing, decision.rival_views[rival], hand)
    return score - decision.rival_scores[rival, world]


@jit
def exchange_factor(
    agent: Agent, decision: Decision, board: Board, rival: int, lost: Cards, gained: Cards
) -> float:
    """The factor on a rival's odds, over the worlds in which it has the cards to lose."""
    change = worlds = 0
    for world in range(decision.world_count):
        copies = decision.copies[rival, world]
        if copies and covers(decision.worlds[world].hand[rival], lost):
            change += copies * score_change(agent, decision, board, rival, world, gained - lost)
            worlds += copies
    if worlds:
        return odds_of(change // worlds)
    # No sample has them: losing them undoes what gaining them would be worth.
    return odds_of(-score_change(agent, decision, board, rival, 0, lost))


@jit
def monopoly_factor(
    agent: Agent, decision: Decision, board: Board, rival: int, resource: int
) -> float:
    change = 0
    for world in range(decision.world_count):
        lost = count(decision.worlds[world].hand[rival], resource) * one(resource)
        change += score_change(agent, decision, board, rival, world, -lost)
    return odds_of(change // decision.world_count)
