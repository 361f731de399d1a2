import re

from ntuple.game.board import new_board
from ntuple.game.rules import Rules
from ntuple.report.board_style import TERRAIN_NAMES
from ntuple.report.board_text import board_text


def test_the_picture_shows_every_tile_in_reading_order_within_80_columns():
    for seed in range(20):
        board = new_board(Rules(), seed)
        picture = board_text(board).plain
        inland, harbours = re.subn(r"3:1|2:1 \w+", "", picture)
        assert (harbours, picture.count("@")) == (9, 18)
        assert re.findall("[a-z]+", inland) == [TERRAIN_NAMES[kind] for kind in board.terrain]
        assert re.findall(r"\d+", inland) == [str(token) for token in board.token if token]
        assert max(map(len, picture.splitlines())) <= 80
