"""The shipped features that are functions. Each has a row in `catalogue.py`.

This module is never imported: it is read and compiled as a user's is, and may import as little.
"""

from ntuple.features import SeatView


def lead(view: SeatView) -> int:
    return view.points(view.me) - view.points(view.leader)
