from ntuple.game.board import index_board, new_board
from ntuple.game.orbits import Census, permuted
from ntuple.game.rules import Rules
from ntuple.game.symmetry import FRAME_SYMMETRIES, canonical_id, count_boards, spiral_layouts


def test_the_counts_of_boards():
    assert count_boards() == Census(
        setups=22_174_888_095_360_000,
        burnside=3_695_814_682_560_000,
        distinct=7_391_629_365_120_000,
        symmetries=6,
        acting=3,
    )


def test_rotations_keep_every_spiral_legal_and_reflections_none():
    layouts = spiral_layouts()
    assert len(layouts) == 114
    for symmetry in FRAME_SYMMETRIES:
        legal = {permuted(layout, symmetry.hexes) for layout in layouts} & layouts
        assert len(legal) == (0 if symmetry.mirrored else 114)


def sites(board):
    """What each vertex produces and which harbour it has, wherever it lies."""
    return sorted(
        (int(pips), [int(mask) >> vertex & 1 for mask in board.harbour_sites])
        for vertex, pips in enumerate(board.site_pips)
    )


def test_symmetric_boards_play_alike_and_share_an_id():
    board, keys = new_board(Rules(), 5), set()
    for symmetry in FRAME_SYMMETRIES:
        moved = new_board(Rules(), 0)
        moved.terrain[:] = permuted(board.terrain, symmetry.hexes)
        moved.token[:] = permuted(board.token, symmetry.hexes)
        moved.harbour[:] = permuted(board.harbour, symmetry.harbours)
        index_board(moved)
        keys.add(moved.key)
        assert sites(moved) == sites(board)
        assert canonical_id(moved) == canonical_id(board)
    assert len(keys) == 6


def test_other_boards_have_other_ids():
    assert len({canonical_id(new_board(Rules(), seed)) for seed in range(200)}) == 200
    board = new_board(Rules(), 0)
    before = canonical_id(board)
    board.harbour[:] = [*board.harbour[1:], board.harbour[0]]
    assert canonical_id(board) != before
