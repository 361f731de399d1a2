"""What the sampled worlds say about rivals' hands, as factors on their odds to win."""

from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import jit
from ntuple.game.board import Board
from ntuple.game.cards import Cards, count, covers, one
from ntuple.game.moves import end_turn
from ntuple.leaves.seam import odds_of, prepare, score_hand, seat_odds
from ntuple.players.seam import Agent
from ntuple.players.search.desk import Desk


@jit
def study_rivals(agent: Agent, desk: Desk, board: Board) -> None:
    """Score each rival's hand in each world, and set `level` to the mean over the worlds."""
    state = desk.scratch_state
    assign(state, desk.worlds[0])
    end_turn(board, state)
    for rival in range(board.players):
        if rival == desk.seat:
            continue
        view, odds = desk.rival_views[rival], 0.0
        prepare(agent.leaf, board, state, rival, view)
        for index in range(desk.world_count):
            world = desk.worlds[index]
            desk.rival_scores[rival, index] = score_hand(agent.leaf, view, world.hand[rival])
            if world.dev[rival] == desk.worlds[0].dev[rival]:
                odds += odds_of(desk.rival_scores[rival, index])
            else:
                state.dev[rival], state.hand[rival] = world.dev[rival], world.hand[rival]
                odds += seat_odds(agent.leaf, board, state, rival, desk.scratch_view)
        desk.level[rival] = odds / desk.world_count / odds_of(desk.rival_scores[rival, 0])
    reset_scale(desk)


@jit
def reset_scale(desk: Desk) -> None:
    for rival in range(len(desk.scale)):
        desk.scale[rival] = desk.level[rival]


@jit
def score_change(agent: Agent, desk: Desk, rival: int, world: int, change: Cards) -> int:
    """What a rival's score gains in one world if these cards are added to its hand."""
    hand = desk.worlds[world].hand[rival] + change
    return score_hand(agent.leaf, desk.rival_views[rival], hand) - desk.rival_scores[rival, world]


@jit
def exchange_factor(agent: Agent, desk: Desk, rival: int, lost: Cards, gained: Cards) -> float:
    """The factor on a rival's odds, over the worlds in which it has the cards to lose."""
    change = worlds = 0
    for world in range(desk.world_count):
        if covers(desk.worlds[world].hand[rival], lost):
            change += score_change(agent, desk, rival, world, gained - lost)
            worlds += 1
    if worlds:
        return odds_of(change // worlds)
    # No sample has them: losing them undoes what gaining them would be worth.
    return odds_of(-score_change(agent, desk, rival, 0, lost))


@jit
def monopoly_factor(agent: Agent, desk: Desk, rival: int, resource: int) -> float:
    change = 0
    for world in range(desk.world_count):
        lost = count(desk.worlds[world].hand[rival], resource) * one(resource)
        change += score_change(agent, desk, rival, world, -lost)
    return odds_of(change // desk.world_count)
