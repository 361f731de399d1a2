"""The interface between a player and the game loop."""

from typing import TypeAlias

import numpy as np

from ntuple.belief.interface import BELIEF, EXPECTATION
from ntuple.compiler.jit import Code, Record, record_type
from ntuple.compiler.pointers import Slot
from ntuple.game.board import BOARD
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import STATE
from ntuple.leaves.evaluator import EVALUATOR
from ntuple.players.settings import MAX_TURN_OFFERS

Agent: TypeAlias = Record

MAX_PLAN = 40
MAX_DEALS = 160
MAX_SWITCHES = 8
MAX_FORBIDDEN = 32

SETTINGS = record_type(
    depth=np.int64,
    worlds=np.int64,
    scenarios=np.int64,
    choices=np.int64,
    margin=np.float64,
    blend=np.float64,
    sureness=np.float64,
    opening_choices=np.int64,
    rollout_turns=np.int64,
    horizon=np.int64,
    finishes_setup=np.bool_,
    robber_moves=np.int64,
    plans_robber_once=np.bool_,
    prunes_plans=np.bool_,
    prunes_trades=np.bool_,
    roads=np.int64,
    opening_sites=np.int64,
    offers=np.int64,
    haggles=np.bool_,
    trade_cards=np.int64,
    trade_margin=np.float64,
    card_worth=np.float64,
    guards=np.bool_,
    holds_out=np.bool_,
    last_margin=np.float64,
    outbids=np.bool_,
    accepts=np.bool_,
    counters=np.bool_,
    partner_model=np.bool_,
    collectors=np.float64,
    usual_turns=np.int64,
    explore=np.float64,
    explore_noise=np.float64,
)
"""The numbers of SearchSettings."""

SIDE = record_type(
    gain=np.float64,  # the share by which the mover's odds rise
    appeal=np.float64,  # and the partner's
    judges=np.int64,  # masks of guesses: the judges that hold the cards, the builders that accept
    builders=np.int64,
)
DEAL = record_type(
    given=np.int64,  # by the mover
    taken=np.int64,
    gain=np.float64,  # the mean over the partners
    sides=(SIDE, MAX_SEATS),
)
"""One trade, as it would be with each partner."""
HAGGLE = record_type(
    deal_count=np.int64,
    room=np.int64,  # for so many
    # The best counter-offer that was turned down, as the offer to make last, and its worth; or 0
    standby=np.int64,
    standby_gain=np.float64,
    # By partner: how many of the guesses are judges, and a mask of those that refusals ruled out
    judges=(np.int64, MAX_SEATS),
    struck=(np.int64, MAX_SEATS),
    worth=(np.float64, MAX_TURN_OFFERS + 1),  # scratch
    deals=(DEAL, MAX_DEALS + 1),
)
"""What is known of the trades that are open with one hand."""

MEMORY = record_type(
    turn=np.int64,  # the turn that the offers belong to
    last_offer=np.int64,
    # The runner-up to the last quick offer, and the haggle, stand for as long as this hand does.
    priced_hand=np.int64,
    next_offer=np.int64,
    haggle=HAGGLE,
    planned=np.int64,  # how many actions of the plan are left
    plan=(np.int64, MAX_PLAN),  # last to first
)
"""What a player carries from one decision to the next. None of it outlasts the turn."""


class Manner(Code):
    """How a partner answers offers."""

    JUDGE = 0  # by its chance to win, as a search does
    SPENDER = 1  # by the build that it is fewest cards short of
    SAVER = 2  # by the build that it expects to afford soonest
    COLLECTOR = 3  # by a piece of its own choice, for which it gives any cards that it can spare


MANNERS = len(Manner)
PARTNER = record_type(studied=np.int64, weights=(np.float64, MANNERS))
RELATIONS = record_type(
    partners=(PARTNER, MAX_SEATS),
    grudge=(np.float64, MAX_SEATS),  # 1 for each card that a seat has lately robbed from this one
    named=np.int64,  # the seat that the standing call asks the table to block, or NOBODY
)
"""Like the belief, this follows from the moves alone, so replaying them restores a player."""

# The addresses of the switches' functions for each slot below, ended by a 0.
SWITCHES = record_type(
    weigh=(np.int64, MAX_SWITCHES + 1),
    robber=(np.int64, MAX_SWITCHES + 1),
    road=(np.int64, MAX_SWITCHES + 1),
    shun=(np.int64, MAX_SWITCHES + 1),
)
TERMS = record_type(
    seat=np.int64,  # who is choosing
    usual_turns=np.int64,
    expected=EXPECTATION,  # every seat's cards, by the chooser's belief; for robber moves only
    relations=RELATIONS,
    key=np.int64,  # of a random stream for this decision
    unpruned=np.bool_,  # whether every legal robber move is listed
    unsearched=np.bool_,  # whether only the first is
    # The parts of the robber's score, by rival
    pip_scale=(np.float64, MAX_SEATS),
    point_scale=(np.float64, MAX_SEATS),
    hand_term=(np.float64, MAX_SEATS),
    spared=(np.int8, MAX_SEATS),
)
WEIGH = Slot(None, BOARD, STATE, TERMS)
"""(board, world, terms): change the parts of the robber's score."""
RESCORE = Slot(float, BOARD, STATE, TERMS, int, float)
"""(board, world, terms, action, score): a new score for one robber move or road."""
SHUN = Slot(int, BOARD, STATE, TERMS)
"""(board, world, terms): a mask of the seats not to trade with."""

AGENT = record_type(
    decide=np.int64,
    watch=np.int64,  # or 0
    workspace=np.int64,  # the address of the player's scratch record
    planner=np.int64,  # the address of the search's planner
    partner_workspace=np.int64,
    rollout_workspace=np.int64,
    cache=np.int64,  # an address, or 0; a table lets its seats share one
    leaf_key=np.int64,  # tells leaves apart in that cache
    leaf_takes_sides=np.bool_,
    leaf_counts_cards=np.bool_,
    leaf_hand_words=np.int32,
    seat=np.int64,
    key=np.int64,  # of this decision's random stream
    memory=MEMORY,
    belief=BELIEF,
    relations=RELATIONS,
    calls=np.bool_,  # whether it calls on the table to block the leader
    leaf=EVALUATOR,
    # A model's second opinion on so many of the best choices; all 0 without one
    rejudge=np.int64,
    rejudge_workspace=np.int64,
    rejudged_choices=np.int64,
    settings=SETTINGS,
    switches=SWITCHES,
    forbidden=(np.int64, MAX_FORBIDDEN + 1),  # actions that a host engine lacks, ended by a 0
)
DECIDE = Slot(int, AGENT, BOARD, STATE)
"""(agent, board, seen): a legal action, from the seat's observation."""
WATCH = Slot(None, AGENT, BOARD, STATE, int, STATE)
"""(agent, board, before, move, after): learn from a true move, through `observe` alone."""
