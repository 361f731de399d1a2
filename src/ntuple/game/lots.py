"""A bank trade of several lots, as people and other engines make them."""

from ntuple.game.actions import Action, bank_trade
from ntuple.game.board import GENERIC, Board
from ntuple.game.cards import KINDS, Cards, covers, excess, total, unpack
from ntuple.game.pieces import GENERIC_RATE
from ntuple.game.state import BANK_RATE, Phase, State, buildings


def split_lots(board: Board, state: State, given: Cards, taken: Cards) -> list[Action]:
    """The mover's trades of one lot each that add up to this one, or none if it is not legal."""
    seat = int(state["mover"])
    payable = covers(state["hand"][seat], given) and covers(state["bank"], taken)
    if state["phase"] != Phase.MAIN or not payable or excess(given, taken) != given:
        return []
    generic = buildings(state, seat) & board["harbour_sites"][GENERIC]
    usual = {BANK_RATE, GENERIC_RATE if generic else BANK_RATE}
    rates = [sorted({best, *usual}) for best in unpack(state["rates"][seat])]

    # For each number of lots, one way to cut the resources so far into so many.
    ways: dict[int, list[tuple[int, int]]] = {0: []}
    for resource, cards in enumerate(unpack(given)):
        cuts = {(0, size): lots for size, lots in ways.items()}
        for used in range(cards):
            for (_, size), lots in [cut for cut in cuts.items() if cut[0][0] == used]:
                for rate in rates[resource]:
                    cuts.setdefault((used + rate, size + 1), [*lots, (resource, rate)])
        ways = {size: lots for (used, size), lots in cuts.items() if used == cards}
    wanted = [kind for kind in range(KINDS) for _ in range(unpack(taken)[kind])]
    lots = ways.get(total(taken), [])
    return [bank_trade(*lot, kind) for lot, kind in zip(lots, wanted, strict=False)]
