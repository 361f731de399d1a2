"""Ways to deal the unplaced cards within the bounds.

Dealing is a flow from faces to holders. By the max-flow min-cut theorem, it can be completed
exactly if the holders have room for every set of faces.
"""

from ntuple.belief.bounds import place
from ntuple.belief.ledger import BLANK, FACES, HOLDERS, Bounds, Ledger, World
from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import jit
from ntuple.game.cards import one
from ntuple.game.rules import MAX_SEATS
from ntuple.game.streams import below, draw


@jit
def shortfall(bounds: Bounds) -> int:
    """How many unplaced cards the best deal would leave over."""
    present = 0
    for face in range(FACES):
        present |= (bounds.unplaced[face] > 0) << face
    worst, faces = 0, present
    while faces:
        over = 0
        for face in range(FACES):
            over += bounds.unplaced[face] * (faces >> face & 1)
        for holder in range(HOLDERS):
            if bounds.unknown[holder]:
                room = 0
                for face in range(FACES):
                    room += bounds.most[holder, face] * (faces >> face & 1)
                over -= min(room, bounds.unknown[holder])
        worst = max(worst, over)
        faces = faces - 1 & present
    return worst


@jit
def place_forced_cards(ledger: Ledger) -> None:
    """Make sure of what a holder gets in every deal, some of which the five rules miss."""
    bounds = ledger.bounds
    for holder in range(HOLDERS):
        for face in range(FACES):
            most = bounds.most[holder, face]
            if most:
                bounds.most[holder, face] = 0
                forced = shortfall(bounds)
                bounds.most[holder, face] = most
                place(ledger, holder, face, forced)


@jit
def deal(ledger: Ledger, key: int, world: World) -> None:
    """Deal card by card, each at random from those that leave the rest a way to fit."""
    left = ledger.scratch
    assign(left, ledger.bounds)
    for seat in range(MAX_SEATS):
        world.extra[seat] = 0
        while left.unknown[seat]:
            key = draw(key, 0)
            face = _random_face(left, seat, key)
            _take(left, seat, face, 1)
            if shortfall(left):
                _take(left, seat, face, -1)
                left.most[seat, face] = 0
            elif face != BLANK:
                world.extra[seat] += one(face)


@jit
def _take(left: Bounds, seat: int, face: int, number: int) -> None:
    left.unknown[seat] -= number
    left.most[seat, face] -= number
    left.unplaced[face] -= number


@jit
def _random_face(left: Bounds, seat: int, bits: int) -> int:
    fitting = 0
    for face in range(FACES):
        fitting += left.unplaced[face] * (left.most[seat, face] > 0)
    position = below(bits, fitting)
    for face in range(FACES - 1):
        position -= left.unplaced[face] * (left.most[seat, face] > 0)
        if position < 0:
            return face
    return FACES - 1
