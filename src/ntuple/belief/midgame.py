"""A seat that joins a game in the middle, and has seen none of its moves."""

from ntuple.belief.evidence import holds, revise_bounds
from ntuple.belief.interface import Belief
from ntuple.belief.ledger import PILE, ledger_at
from ntuple.compiler.intrinsics import clear
from ntuple.compiler.jit import jit
from ntuple.game.board import Board
from ntuple.game.cards import FULL_BANK, KINDS, count, total
from ntuple.game.state import State
from ntuple.game.trades import terms_with


@jit
def join_game(belief: Belief, board: Board, seen: State) -> None:
    """Teach a belief that was just reset all that its seat's observation tells of the hands."""
    if not belief.reset:
        return
    ledger, own = ledger_at(belief.memory), seen.hand[belief.seat]
    # A bank that takes cards face down is one more hand that cannot be seen.
    pool, bounds = FULL_BANK - own - (0 if board.face_down_discards else seen.bank), ledger.bounds
    clear(bounds)
    ledger.worlds, ledger.sure[belief.seat] = 0, own
    bounds.unknown[PILE] = total(pool)
    for rival in range(board.players):
        if rival != belief.seat:
            bounds.unknown[rival] = total(seen.hand[rival])
            bounds.unknown[PILE] -= bounds.unknown[rival]
    for resource in range(KINDS):
        bounds.unplaced[resource] = count(pool, resource)
        for holder in range(len(bounds.unknown)):
            bounds.most[holder, resource] = min(count(pool, resource), bounds.unknown[holder])
    revise_bounds(ledger)
    holds(ledger, seen.mover, seen.offered)
    for rival in range(board.players):
        if seen.willing >> rival & 1:
            holds(ledger, rival, terms_with(seen, rival)[1])
