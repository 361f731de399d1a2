"""The records in which one decision prices its trades."""

import numpy as np

from ntuple.compiler.jit import record_type
from ntuple.game.rules import MAX_SEATS
from ntuple.players.agent import DEAL, MANNERS
from ntuple.players.partners import PIECES
from ntuple.players.settings import MAX_WORLDS

_BUNDLES = 64  # as many as a mask can hold

GUESSES = record_type(
    with_manner=(np.int64, MANNERS),
    with_world=(np.int64, MAX_WORLDS),  # 0 for a world that has an earlier twin
    with_piece=(np.int64, PIECES),  # the collectors
    goals=(np.int64, (MAX_WORLDS, MANNERS)),  # of the builders
    costs=(np.int64, PIECES),
    wary=np.bool_,  # whether builders have stopped trading with this player
)
"""Masks of the guesses at one partner: see `guesses.py`."""

_WORLD = record_type(
    weight=np.float64,
    # The chances to win of the mover and of the one who answers, without a trade and with one
    movers=np.float64,
    own=np.float64,
    movers_after=np.float64,
    own_after=np.float64,
)

PRICING = record_type(
    guesses=(GUESSES, MAX_SEATS),
    # By seat and by a bundle that it gets: a mask of those that it would not give for it
    too_dear=(np.int64, (MAX_SEATS, _BUNDLES)),
    deal=DEAL,  # the one being priced
    # For an offer, by rival
    chances=(np.float64, MAX_SEATS),  # to win, without a trade
    factors=(np.float64, MAX_SEATS),  # on its odds, with the trade
    worlds=(_WORLD, MAX_WORLDS),  # for an answer
)
