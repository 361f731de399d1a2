"""Which of the bots' offers are put to the person. The others are declined unasked."""

import math
from collections.abc import Sequence

from ntuple.game.cards import covers, total
from ntuple.game.rules import Rules
from ntuple.game.state import State


def is_put(state: State, rules: Rules, asked: Sequence[int], limit: int) -> bool:
    """`asked` has the turn of each offer that was put since the person's own turn.

    Each rival gets its share of the limit. A bot that haggles asks for much before it gives way,
    so the last offer of a share is kept for one that gives as many cards as it takes.
    """
    if not covers(state["hand"][state["actor"]], state["wanted"]):
        return False
    share = math.ceil(limit / (rules.players - 1))
    room = min(limit - len(asked), share - asked.count(state["turn"]))
    return room > 1 or (room == 1 and total(state["offered"]) >= total(state["wanted"]))
