"""Who would take which trade: 64 guesses at each partner, one to a bit.

A guess is a sampled hand and a manner, with the least gain that a judge asks, or a collector's
piece. A trade has a mask of the guesses that take it. A refusal strikes those out, so it tells of
hands and prices at once, and leaves the better terms. They are made anew whenever cards have moved.
"""

from ntuple.compiler.intrinsics import bit_count
from ntuple.compiler.jit import Record, jit
from ntuple.game.board import Board
from ntuple.game.cards import Cards, covers
from ntuple.players.agent import MANNERS, Agent, Manner
from ntuple.players.partners import PIECES, brings_nearer, piece_cost, weight_of
from ntuple.players.policies import goal_of, is_dangerous, suits_builder
from ntuple.players.search.decision import Decision

_GUESSES = 64
_UNEXPLAINED = 4  # guesses that are never struck out and take nothing
# The share of the judges that take a trade rises with what it adds to their odds.
LEAST_APPEAL, _FAIR_APPEAL, _SURE_APPEAL = -0.01, 0.015, 0.08
_FAIR_SHARE = 0.6


@jit
def _first(bits: int) -> int:
    return -1 if bits >= _GUESSES else ~(-1 << bits)


@jit
def make_guesses(agent: Agent, decision: Decision, board: Board, seat: int) -> None:
    """The judges come first, the least demanding at the front. The worlds take turns."""
    guesses, haggle = decision.pricing.guesses[seat], agent.memory.haggle
    share, made = 0.0, 0
    for manner in range(MANNERS):
        share += weight_of(agent, seat, manner) if agent.settings.partner_model else 1.0
        upto = _first(int(share * _GUESSES + 0.5))
        guesses.with_manner[manner], made = upto & ~made, upto
    haggle.judges[seat] = bit_count(guesses.with_manner[Manner.JUDGE])

    every = 0
    for bit in range(0, _GUESSES, decision.world_count):
        every |= 1 << bit
    for index in range(decision.world_count):
        guesses.with_world[index] = 0
        guesses.with_world[decision.twin[seat, index]] |= every << index
        for manner in (Manner.SPENDER, Manner.SAVER):
            if decision.twin[seat, index] == index and guesses.with_manner[manner]:
                saves = manner == Manner.SAVER
                guesses.goals[index, manner] = goal_of(decision.worlds[index], seat, saves)
    for piece in range(PIECES):
        guesses.with_piece[piece] = 0
        guesses.costs[piece] = piece_cost(decision.worlds[0], seat, piece)
    for bit in range(_GUESSES if guesses.with_manner[Manner.COLLECTOR] else 0):
        piece = (bit // decision.world_count + bit % decision.world_count) % PIECES
        guesses.with_piece[piece] |= guesses.with_manner[Manner.COLLECTOR] & 1 << bit
    guesses.wary = is_dangerous(board, decision.worlds[0], agent.seat)


@jit
def note_holders(decision: Decision, seat: int, given: Cards, taken: Cards, side: Record) -> None:
    """Fill in the guesses in which the seat could give these cards, and the builders that would."""
    guesses = decision.pricing.guesses[seat]
    side.judges = side.builders = 0
    for index in range(decision.world_count):
        hand, here = decision.worlds[index].hand[seat], guesses.with_world[index]
        if here and covers(hand, given):
            side.judges |= here & guesses.with_manner[Manner.JUDGE]
            for manner in (Manner.SPENDER, Manner.SAVER):
                builders = here & guesses.with_manner[manner]
                goal = guesses.goals[index, manner]
                if builders and not guesses.wary and suits_builder(hand, goal, given, taken):
                    side.builders |= builders
            for piece in range(PIECES if guesses.with_manner[Manner.COLLECTOR] else 0):
                if brings_nearer(hand, guesses.costs[piece], given, taken) > 0:
                    side.builders |= here & guesses.with_piece[piece]


@jit
def takers(haggle: Record, seat: int, side: Record, appeal: float) -> int:
    """The guesses that are left and would take a trade, which adds this share to their odds."""
    if appeal < _FAIR_APPEAL:
        share = _FAIR_SHARE * max(appeal - LEAST_APPEAL, 0.0) / (_FAIR_APPEAL - LEAST_APPEAL)
    else:
        above = min((appeal - _FAIR_APPEAL) / (_SURE_APPEAL - _FAIR_APPEAL), 1.0)
        share = _FAIR_SHARE + (1 - _FAIR_SHARE) * above
    judges = side.judges & _first(int(share * haggle.judges[seat] + 0.5))
    return (judges | side.builders) & ~haggle.struck[seat]


@jit
def chance_of(haggle: Record, seat: int, guesses: int) -> float:
    return bit_count(guesses) / (bit_count(~haggle.struck[seat]) + _UNEXPLAINED)
