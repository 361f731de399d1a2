"""What the sampled worlds say about rivals' hands, as factors on their odds to win."""

from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import jit
from ntuple.game.board import Board
from ntuple.game.cards import Cards, count, covers, one
from ntuple.game.moves import end_turn
from ntuple.leaves.evaluator import odds_of, prepare, score_hand, seat_odds
from ntuple.players.agent import Agent
from ntuple.players.search.decision import Decision


@jit
def study_rivals(agent: Agent, decision: Decision, board: Board) -> None:
    """Score each rival's hand in each world, and set `level` to the mean over the worlds."""
    state = decision.scratch_state
    assign(state, decision.worlds[0])
    end_turn(board, state)
    for rival in range(board.players):
        if rival == decision.seat:
            continue
        view, odds = decision.rival_views[rival], 0.0
        prepare(agent.leaf, board, state, rival, view)
        for index in range(decision.world_count):
            world = decision.worlds[index]
            decision.rival_scores[rival, index] = score_hand(agent.leaf, view, world.hand[rival])
            if world.dev[rival] == decision.worlds[0].dev[rival]:
                odds += odds_of(decision.rival_scores[rival, index])
            else:
                state.dev[rival], state.hand[rival] = world.dev[rival], world.hand[rival]
                odds += seat_odds(agent.leaf, board, state, rival, decision.scratch_view)
        decision.level[rival] = (
            odds / decision.world_count / odds_of(decision.rival_scores[rival, 0])
        )
    reset_scale(decision)


@jit
def reset_scale(decision: Decision) -> None:
    for rival in range(len(decision.scale)):
        decision.scale[rival] = decision.level[rival]


@jit
def score_change(agent: Agent, decision: Decision, rival: int, world: int, change: Cards) -> int:
    """What a rival's score gains in one world if these cards are added to its hand."""
    hand = decision.worlds[world].hand[rival] + change
    return (
        score_hand(agent.leaf, decision.rival_views[rival], hand)
        - decision.rival_scores[rival, world]
    )


@jit
def exchange_factor(
    agent: Agent, decision: Decision, rival: int, lost: Cards, gained: Cards
) -> float:
    """The factor on a rival's odds, over the worlds in which it has the cards to lose."""
    change = worlds = 0
    for world in range(decision.world_count):
        if covers(decision.worlds[world].hand[rival], lost):
            change += score_change(agent, decision, rival, world, gained - lost)
            worlds += 1
    if worlds:
        return odds_of(change // worlds)
    # No sample has them: losing them undoes what gaining them would be worth.
    return odds_of(-score_change(agent, decision, rival, 0, lost))


@jit
def monopoly_factor(agent: Agent, decision: Decision, rival: int, resource: int) -> float:
    change = 0
    for world in range(decision.world_count):
        lost = count(decision.worlds[world].hand[rival], resource) * one(resource)
        change += score_change(agent, decision, rival, world, -lost)
    return odds_of(change // decision.world_count)
