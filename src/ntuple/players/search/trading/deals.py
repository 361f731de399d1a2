"""The mover's list of priced trades, and the order in which it offers them.

A refusal costs only one of the turn's offers. So the mover starts with what it gains most by, and
gives way until somebody accepts, in steps that fit the offers that it has left.
"""

from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Record, jit
from ntuple.game.actions import Action, offer
from ntuple.game.board import Board
from ntuple.players.search.decision import NONE
from ntuple.players.search.trading.guesses import chance_of, takers

_ASKING_COST = 0.001
"""The share by which an offer must be expected to raise the odds of winning."""
_STANDS = 0.9
"""The chance that a rival still takes the terms of its own counter-offer."""


@jit
def _prospect(haggle: Record, board: Board, deal: Record) -> tuple[float, float]:
    """The chance that a rival accepts with whom the mover gains, and that gain."""
    all_decline, weight, gain = 1.0, 0.0, 0.0
    for rival in range(board.players):
        side = deal.sides[rival]
        if side.judges | side.builders and side.gain > 0:
            chance = chance_of(haggle, rival, takers(haggle, rival, side, side.appeal))
            all_decline *= 1 - chance
            weight += chance
            gain += chance * side.gain
    return 1 - all_decline, gain / weight if weight else 0.0


@jit
def keep_deal(haggle: Record, board: Board, deal: Record) -> None:
    """List it by its gain, if it is worth an offer."""
    chance, deal.gain = _prospect(haggle, board, deal)
    if chance * deal.gain <= _ASKING_COST:
        return
    place = haggle.deal_count
    while place > 0 and haggle.deals[place - 1].gain < deal.gain:
        assign(haggle.deals[place], haggle.deals[place - 1])
        place -= 1
    assign(haggle.deals[place], deal)
    haggle.deal_count = min(haggle.deal_count + 1, haggle.room)


@jit
def next_deal(haggle: Record, board: Board, offers: int) -> Action:
    """The first of the best series of so many offers, or NONE. A standby is the last of them.

    It is taken to be refused, since the list is made anew if a trade comes of it.
    """
    standby = haggle.standby
    if standby:
        chosen = _best_series(haggle, board, offers - 1, _STANDS * haggle.standby_gain)
    else:
        chosen = _best_series(haggle, board, offers, 0.0)
    if chosen == NONE and standby:
        haggle.standby = haggle.deal_count = 0
        return standby
    if chosen == NONE:
        return NONE
    deal = haggle.deals[chosen]
    for rival in range(board.players):
        side = deal.sides[rival]
        haggle.struck[rival] |= takers(haggle, rival, side, side.appeal)
    return offer(deal.given, deal.taken)


@jit
def holds_out(haggle: Record, board: Board, offers: int, terms: Action, gain: float) -> bool:
    """Whether so many more offers promise more than a counter-offer, which then is the standby."""
    if haggle.standby and gain < haggle.standby_gain:
        return True
    _best_series(haggle, board, offers - 1, _STANDS * gain)
    if haggle.worth[offers - 1] <= gain:
        return False
    haggle.standby, haggle.standby_gain = terms, gain
    return True


@jit
def _best_series(haggle: Record, board: Board, offers: int, otherwise: float) -> int:
    """The place of its first deal, or NONE. `otherwise` is the gain if all are refused."""
    worth = haggle.worth  # by the number of offers: of the best series from the deal at hand on
    worth.fill(otherwise)
    chosen = NONE
    for place in range(haggle.deal_count - 1, -1, -1):
        chance, gain = _prospect(haggle, board, haggle.deals[place])
        if not chance:
            continue
        for left in range(offers, 0, -1):
            asking = chance * gain + (1 - chance) * worth[left - 1] - _ASKING_COST
            if asking > worth[left]:
                worth[left] = asking
                if left == offers:
                    chosen = place
    return chosen
