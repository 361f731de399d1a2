"""Switches that the Settlerust study proposed and never ran, and those of rivals who react."""

from ntuple.compiler.jit import Record, jit
from ntuple.game.actions import Action, first_of, second_of
from ntuple.game.board import Board
from ntuple.game.cards import KINDS, count, total
from ntuple.game.geometry import HEXES
from ntuple.game.state import NOBODY, State
from ntuple.game.streams import draw, fraction
from ntuple.players.relations import BLOCKING_GRUDGE, leader_of
from ntuple.players.switches.published import OTHERS_PIP_SHARE, lacking_cards

USEFUL_CARD_WEIGHT = 10.0
# The chance that a rival moves the robber in two turns: by a seven, and by each card it holds.
SEVEN_CHANCE, KNIGHT_CHANCE = 11 / 36, 0.4
GRUDGE_PIP_WEIGHT, GRUDGE_VICTIM_WEIGHT = 2.0, 10.0
RESENTFUL = 0.5  # the least grudge that stops trade
CALLED_VICTIM_WEIGHT = 5.0


@jit
def list_every_move(board: Board, state: State, terms: Record) -> None:
    terms.unpruned = True


@jit
def list_any_one_move(board: Board, state: State, terms: Record) -> None:
    terms.unpruned = terms.unsearched = True


@jit
def score_at_random(board: Board, state: State, terms: Record, move: Action, score: float) -> float:
    return fraction(draw(terms.key, move))


@jit
def weigh_own_resources(board: Board, state: State, terms: Record) -> None:
    """Points count for nothing and pips for little; a victim, by the chance of a lacking card."""
    lacking = lacking_cards(state, terms.seat)
    for rival in range(board.players):
        useful = 0.0
        for resource in range(KINDS):
            useful += terms.expected.cards[rival, resource] * (count(lacking, resource) > 0)
        terms.hand_term[rival] = USEFUL_CARD_WEIGHT * useful / max(total(state.hand[rival]), 1)
        terms.pip_scale[rival] *= OTHERS_PIP_SHARE
        terms.point_scale[rival] = 0.0


@jit
def charge_retaliation(
    board: Board, state: State, terms: Record, move: Action, score: float
) -> float:
    """Each rival who is hurt may answer by blocking one's own best hex."""
    exposed = 0
    for tile in range(HEXES):
        exposed = max(exposed, state.stake[tile, terms.seat] * board.hex_pips[tile])
    for rival in range(board.players):
        if rival != terms.seat:
            hurt = BLOCKING_GRUDGE * (state.stake[first_of(move), rival] > 0)
            hurt += second_of(move) == rival
            able = min(SEVEN_CHANCE + KNIGHT_CHANCE * total(state.dev[rival]), 1.0)
            score -= hurt * able * exposed
    return score


@jit
def shun_leader(board: Board, state: State, terms: Record) -> int:
    return 1 << leader_of(board, state, terms.seat)


@jit
def shun_all(board: Board, state: State, terms: Record) -> int:
    return (1 << board.players) - 1


@jit
def weigh_grudges(board: Board, state: State, terms: Record) -> None:
    for rival in range(board.players):
        terms.pip_scale[rival] *= 1 + GRUDGE_PIP_WEIGHT * terms.relations.grudge[rival]
        terms.hand_term[rival] += GRUDGE_VICTIM_WEIGHT * terms.relations.grudge[rival]


@jit
def shun_robbers(board: Board, state: State, terms: Record) -> int:
    shunned = 0
    for rival in range(board.players):
        shunned |= (terms.relations.grudge[rival] >= RESENTFUL) << rival
    return shunned


@jit
def _heeded(state: State, terms: Record) -> int:
    """The seat that the call names, if it is ahead of the chooser; else NOBODY."""
    named = terms.relations.named
    ahead = named != NOBODY and state.points[named] > state.points[terms.seat]
    return named if ahead else NOBODY


@jit
def weigh_called(board: Board, state: State, terms: Record) -> None:
    named = _heeded(state, terms)
    if named != NOBODY:
        terms.hand_term[named] += CALLED_VICTIM_WEIGHT
        for rival in range(board.players):
            if rival != named:
                terms.pip_scale[rival] *= OTHERS_PIP_SHARE


@jit
def shun_called(board: Board, state: State, terms: Record) -> int:
    named = _heeded(state, terms)
    return 0 if named == NOBODY else 1 << named
