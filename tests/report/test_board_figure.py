from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from ntuple.game.board import new_board
from ntuple.game.geometry import VERTEX_POSITION, edge_between
from ntuple.game.pieces import place_road, place_settlement
from ntuple.game.rules import Rules
from ntuple.game.state import new_state
from ntuple.report.board_figure import SEAT_COLOURS, draw_board


def test_pieces_are_drawn_where_they_stand_in_their_seats_colour():
    board = new_board(Rules(), 1)
    state = new_state(board)
    place_settlement(board, state, 1, 23)
    place_road(board, state, 3, edge_between(24, 35))
    axes = Figure().add_subplot()
    draw_board(axes, board, state)
    middle = (VERTEX_POSITION[24] + VERTEX_POSITION[35]) / 2
    for seat, point in ((1, VERTEX_POSITION[23]), (3, middle)):
        (piece,) = (p for p in axes.patches if to_hex(p.get_facecolor()) == SEAT_COLOURS[seat])
        assert piece.get_path().contains_point((point.real, point.imag))
