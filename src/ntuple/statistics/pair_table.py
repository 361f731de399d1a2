"""The marks in a table of swapped pairs, which has one row for each game of both halves."""

HALVES = ("A", "B")  # in the order of the arm's slot
NO_WINNER = -1  # in `winner_slot` and `winner_rank`
UNCHANGED = -1  # in `changed_turn`
