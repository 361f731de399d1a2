"""An inspector mends a board's lookup tables, and leaves sound ones alone."""

from ntuple.game import soundness
from ntuple.game.board import index_board, new_board
from ntuple.game.rules import Rules


def test_lookup_tables_that_do_not_fit_the_tiles_are_made_anew():
    board, sound = new_board(Rules(), 3), new_board(Rules(), 3)
    board["site_pips"][7] += 1
    soundness.Inspector(board)
    assert board == sound


def test_a_sound_board_is_never_written_to_since_other_threads_may_be_playing_on_it(monkeypatch):
    board, written = new_board(Rules(), 3), []
    monkeypatch.setattr(soundness, "index_board", lambda b: written.append(b) or index_board(b))
    soundness.Inspector(board)
    assert written and all(each is not board for each in written)
