"""The outcomes of rolls, draws and steals.

Each has its own stream, counted by something that play does not shift: the k-th roll and the k-th
card of the deck are the same whatever was played before them.
"""

from ntuple.compiler.jit import jit
from ntuple.game.actions import (
    NO_VICTIM,
    Action,
    Kind,
    kind_of,
    outcome_of,
    second_of,
    with_outcome,
)
from ntuple.game.cards import KINDS, count, nth_card, total
from ntuple.game.state import State
from ntuple.game.streams import Stream, below, draw


@jit
def resolve(state: State, chosen: Action, key: int) -> Action:
    """The move that a legal action becomes, in the game whose chance has this key."""
    kind = kind_of(chosen)
    if kind == Kind.ROLL:
        dice = below(draw(draw(key, Stream.DICE), state.turn), 36)
        return with_outcome(chosen, 2 + dice // 6 + dice % 6)
    if kind == Kind.BUY_DEV:
        left = total(state.deck)
        position = below(draw(draw(key, Stream.DECK), left), left)
        return with_outcome(chosen, nth_card(state.deck, position))
    if kind == Kind.ROBBER and second_of(chosen) != NO_VICTIM:
        hand = state.hand[second_of(chosen)]
        # A turn can hold two steals: a knight's before or after the roll, and a seven's.
        steal = 4 * state.turn + 2 * state.rolled + state.dev_played
        bits = draw(draw(key, Stream.STEALS), steal)
        return with_outcome(chosen, nth_card(hand, below(bits, total(hand))))
    return chosen


@jit
def is_possible(state: State, move: Action) -> bool:
    """Whether the outcome of this move, whose action is legal, could have happened."""
    kind, outcome = kind_of(move), outcome_of(move)
    if kind == Kind.ROLL:
        return 2 <= outcome <= 12
    if kind == Kind.BUY_DEV:
        return 0 <= outcome < KINDS and count(state.deck, outcome) > 0
    if kind == Kind.ROBBER and second_of(move) != NO_VICTIM:
        return 0 <= outcome < KINDS and count(state.hand[second_of(move)], outcome) > 0
    return outcome == 0
