"""The shipped players and leaves, found by listing them and seated as a user's keys seat them."""

from ntuple.configs.outline import options
from ntuple.game.rules import Rules
from ntuple.leaves.file import OTHER_TABLES, SHIPPED
from ntuple.sources.seats import SeatKeys

PLAYERS = options("player")
LEAVES = ["hand", *sorted({path.stem for path in SHIPPED.values()})]


def table_of(leaf):
    tables = {suffix: table for table, suffix in OTHER_TABLES.items()}
    return Rules(*tables.get(leaf.partition(".")[2], ()))


def player_of(rules, **keys):
    return SeatKeys(keys).player(rules)
