"""JSettlers' messages, and its board and cards in our terms, as of its version 2.6.10."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple, Self

from ntuple.game.board import DESERT, GENERIC, Board, blank_board, index_board
from ntuple.game.cards import KINDS, Cards, Dev, Resource, one, unpack
from ntuple.game.geometry import HARBOUR_EDGES, HEX_CORNERS, edge_between
from ntuple.game.rules import Rules
from ntuple.game.soundness import MOST_OF_A_KIND

NICKNAME = "ntuple"
CHAIRS = 4  # its player numbers, whatever the size of the table
EMPTY = "\t"


class Type(IntEnum):
    PUT_PIECE = 1009
    LEAVE_GAME = 1011
    SIT_DOWN = 1012
    BOARD = 1014
    START_GAME = 1018
    I_AM_A_ROBOT = 1022
    PLEASE_SIT = 1023
    ELEMENT = 1024
    STATE = 1025
    TURN = 1026
    DICE = 1028
    PLEASE_DISCARD = 1029
    ROLL = 1031
    END_TURN = 1032
    DISCARD = 1033
    MOVE_ROBBER = 1034
    CHOOSE_VICTIM = 1035
    PLEASE_CHOOSE_VICTIM = 1036
    REJECT = 1037
    CLEAR_OFFER = 1038
    ACCEPT = 1039
    BANK_TRADE = 1040
    OFFER = 1041
    CANCEL_BUILD = 1044
    BUY_CARD = 1045
    CARD = 1046
    PLAY_CARD = 1049
    PICK_RESOURCES = 1052
    PICK_MONOPOLY = 1053
    SCORES = 1061
    HAND_SIZE = 1063
    NEW_GAME = 1078
    ELEMENTS = 1086
    EVENT = 1090
    DICE_GAINS = 1092
    GAME_ELEMENTS = 1096
    ROBBERY = 1102
    TRUE_HANDS = 1103
    REFUSAL = 1104
    VERSION = 9998
    PING = 9999


class Stage(IntEnum):
    """Its game states."""

    FIRST_SETTLEMENT = 5
    FIRST_ROAD = 6
    SECOND_SETTLEMENT = 10
    SECOND_ROAD = 11
    BEFORE_ROLL = 15
    MAIN = 20
    PLACING_ROAD = 30
    PLACING_SETTLEMENT = 31
    PLACING_CITY = 32
    ROBBER = 33
    FIRST_FREE_ROAD = 40
    LAST_FREE_ROAD = 41
    DISCARDS = 50
    CHOOSING_VICTIM = 51
    PLENTY = 52
    MONOPOLY = 53
    OVER = 1000


class Piece(IntEnum):
    ROAD = 0
    SETTLEMENT = 1
    CITY = 2


class CardAction(IntEnum):
    DRAW = 0
    PLAY = 1
    ADD_OLD = 3  # a card is handed back, or a point card is shown at the end
    CANNOT_PLAY = 4


class Change(IntEnum):
    SET = 100
    GAIN = 101
    LOSE = 102


class Message(NamedTuple):
    """Of one game. Most fields are numbers."""

    type: int
    game: str
    fields: list[str]

    @classmethod
    def parse(cls, text: str) -> Self:
        kind, _, rest = text.partition("|")
        game, *fields = re.split("[|,]", rest)
        return cls(int(kind), game, fields)

    def numbers(self) -> list[int]:
        return [int(field) for field in self.fields if field.lstrip("-").isdigit()]


def write(kind: Type, *fields: object) -> str:
    words = (str(field).lower() if isinstance(field, bool) else str(field) for field in fields)
    return f"{kind}|{','.join(words)}"


# Cards. Its resources count from 1, and a sixth is the one that the receiver does not see.
RESOURCES = [Resource.BRICK, Resource.ORE, Resource.SHEEP, Resource.WHEAT, Resource.WOOD]
UNSEEN = KINDS + 1
DEV_CODES = {Dev.ROAD_BUILDING: 1, Dev.YEAR_OF_PLENTY: 2, Dev.MONOPOLY: 3, Dev.KNIGHT: 9}
DEVS = {**dict.fromkeys(range(4, 9), Dev.POINT), **{code: dev for dev, code in DEV_CODES.items()}}


def resource_of(code: int) -> int:
    if not 1 <= code <= KINDS:
        raise ValueError(f"{code} is no resource")
    return int(RESOURCES[code - 1])


def code_of(resource: int) -> int:
    return RESOURCES.index(Resource(resource)) + 1


def cards_of(counts: Sequence[int]) -> Cards:
    if not all(0 <= number <= MOST_OF_A_KIND for number in counts):
        raise ValueError(f"{counts} are no numbers of cards")
    return sum(number * one(int(kind)) for kind, number in zip(RESOURCES, counts, strict=True))


def counts_of(cards: Cards) -> list[int]:
    return [unpack(cards)[kind] for kind in RESOURCES]


# The board. Its rows of land are in our order, and both lists of offsets run clockwise.
HEX_CODES = [
    first + 0x22 * place
    for first, length in ((0x37, 3), (0x35, 4), (0x33, 5), (0x53, 4), (0x73, 3))
    for place in range(length)
]
_CORNER_OFFSETS = (0x01, 0x12, 0x21, 0x10, -0x01, -0x10)  # from the top
_SIDE_OFFSETS = (0x01, 0x11, 0x10, -0x01, -0x11, -0x10)  # from the north-east
VERTICES = {
    code + offset: int(ring[corner])
    for code, ring in zip(HEX_CODES, HEX_CORNERS, strict=True)
    for corner, offset in enumerate(_CORNER_OFFSETS)
}
EDGES = {
    code + offset: edge_between(ring[side], ring[(side + 1) % 6])
    for code, ring in zip(HEX_CODES, HEX_CORNERS, strict=True)
    for side, offset in enumerate(_SIDE_OFFSETS)
}
VERTEX_CODES = {vertex: code for code, vertex in VERTICES.items()}
EDGE_CODES = {edge: code for code, edge in EDGES.items()}

# A layout lists 37 hexes with the ring of water, then their tokens.
_LAYOUT_HEXES = 37
_LAND_PLACES = [*range(5, 8), *range(10, 14), *range(16, 21), *range(23, 27), *range(29, 32)]
_HARBOUR_PLACES = {
    EDGES[edge]: place
    for edge, place in zip(
        (0x27, 0x5A, 0x9C, 0xCC, 0xC9, 0xA5, 0x72, 0x42, 0x24),
        (0, 2, 8, 21, 32, 35, 33, 22, 9),
        strict=True,
    )
}
_TOKENS = (2, 3, 4, 5, 6, 8, 9, 10, 11, 12)
_GENERIC_HARBOURS = range(7, 13)  # one for each direction; any other has its resource's code below


def board_of(layout: Sequence[int], rules: Rules) -> Board:
    board = blank_board(rules)
    for tile, place in enumerate(_LAND_PLACES):
        board.terrain[tile] = resource_of(layout[place]) if layout[place] else DESERT
        board.token[tile] = _TOKENS[layout[_LAYOUT_HEXES + place]] if layout[place] else 0
    for number, edge in enumerate(HARBOUR_EDGES):
        code = layout[_HARBOUR_PLACES[edge]]
        board.harbour[number] = GENERIC if code in _GENERIC_HARBOURS else resource_of(code & 0xF)
    index_board(board)
    return board
