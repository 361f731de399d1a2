"""The scratch records of one decision: sampled worlds, the tree of builds, and the best choices."""

from typing import TypeAlias

import numpy as np

from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Code, Record, jit, record_type
from ntuple.game.actions import Action
from ntuple.game.cards import KINDS
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import STATE
from ntuple.game.streams import draw, fraction
from ntuple.leaves.evaluator import UNIT, VIEW
from ntuple.players.agent import MAX_PLAN
from ntuple.players.search.cache import VIEW_HANDLE
from ntuple.players.search.trading.scratch import PRICING
from ntuple.players.settings import MAX_CHOICES, MAX_ROBBER_MOVES, MAX_SHORTLISTED_ROADS, MAX_WORLDS
from ntuple.players.shortlists import SHORTLIST, start_list

Decision: TypeAlias = Record

MAX_NODES = 384
KEY_WORDS = 8
MAX_DRAWS = 96
MAX_STEPS = 1024
MET_SLOTS = 512
BUILD_KINDS = 3
POINT_LEVELS = 8  # more than a turn can add
NONE = -1
_LAST_TRADES_MARGIN = 0.12
"""Trades at the end of a turn are tried for plans whose odds are within this share of the best."""
_BRIEF_MARGIN, _BRIEF_LIST = 0.001, 2


class Ending(Code):
    """Of a plan."""

    PASS = 0
    BUY = 1  # a development card


NODE = record_type(
    key=np.int64,  # of the position, in the view cache
    odds=(np.float64, MAX_SEATS),  # of the rivals; 0 for the planner
    won=np.bool_,
    roads_built=np.int8,
    # Children are made on first need. By kind of build: how many, or NONE before then.
    children=(np.int8, BUILD_KINDS),
    child=(np.int16, (BUILD_KINDS, MAX_SHORTLISTED_ROADS)),
    child_action=(np.int16, (BUILD_KINDS, MAX_SHORTLISTED_ROADS)),
    best_place=(np.int8, BUILD_KINDS),  # among the children, with `prunes_plans`; or NONE
    draw=np.int16,  # its DRAW record, or NONE
    # The best way to each Ending here, in one planning
    planning=np.int64,
    best_value=(np.float64, 2),
    best_step=(np.int16, 2),
    own=VIEW_HANDLE,  # of the planner
    state=STATE,  # as if the turn had ended; the planner's hand is kept in the steps instead
)
"""A set of builds made this turn."""

DRAW = record_type(chance=(np.float64, KINDS), winning=np.float64, views=(VIEW_HANDLE, KINDS))
"""The planner's views after buying each kind of development card."""

STEP = record_type(
    hand=np.int64,
    # How it was reached from its parent: bank trades, and then an action or NONE
    lots=np.int64,  # how many times each resource was given
    taken=np.int64,
    action=np.int64,
    node=np.int16,
    parent=np.int16,
    purchases=np.int8,  # a mask of those to try next
)
"""A hand that the planner can hold at a node."""

CHOICE = record_type(value=np.float64, length=np.int64, actions=(np.int64, MAX_PLAN))
"""Actions, last to first, that go as far as the end of the turn or the next chance event."""

DECISION = record_type(
    seat=np.int64,  # whose turn is planned
    world_count=np.int64,
    worlds=(STATE, MAX_WORLDS),  # plans are made in the first; the others inform on rivals' cards
    shortlist=SHORTLIST,
    offers=SHORTLIST,  # padded with NONE
    holders=(np.int64, KINDS * (KINDS + 3) // 2),  # of each bundle that a quick offer asks for
    shunned=np.int64,  # a mask of the seats not to trade with
    options=(np.int64, MAX_ROBBER_MOVES),  # a shortlist, kept while others are made
    boosts=(np.float64, KINDS + 1),  # by the card stolen, or none: see robber.py
    noise=np.float64,  # of an exploring decision, in log-odds
    key=np.int64,
    pricing=PRICING,
    # The rivals
    standing=STATE,  # the first world, as if the turn had ended
    rival_views=(VIEW_HANDLE, MAX_SEATS),
    twin=(np.int8, (MAX_SEATS, MAX_WORLDS)),  # the first world in which a seat has the same hand
    copies=(np.int8, (MAX_SEATS, MAX_WORLDS)),  # how many worlds have this one as their twin
    rival_scores=(np.int64, (MAX_SEATS, MAX_WORLDS)),
    changes=(np.int64, MAX_WORLDS),  # scratch: of one rival's scores
    level=(np.float64, MAX_SEATS),  # mean odds over the worlds, against those in the first
    scale=(np.float64, MAX_SEATS),  # what the plan at hand multiplies their odds by
    # For a leaf that counts cards: see counted.py
    hand_change=(np.int64, MAX_SEATS),  # of a rival in the first world, by the plan at hand
    change_score=(np.int64, MAX_SEATS),  # what that adds to its score as things stand
    ending_odds=(np.float64, MAX_SEATS),
    shares=(np.float64, MAX_SEATS),  # of the rivals' odds, after the last planning's best plan
    # The choices found so far, best first
    choice_limit=np.int64,
    choice_count=np.int64,
    choices=(CHOICE, MAX_CHOICES + 1),
    # Read only by `candidates`: answers, partners, discarded cards, or choices' indexes at depth 2
    weighed=SHORTLIST,
    # The tree
    longest_list=np.int64,  # of roads or robber moves, whatever the settings allow
    last_trades_margin=np.float64,
    # The factor that a development card puts on the odds, by the planner's points; 0 until known
    card_boosts=(np.float64, POINT_LEVELS),
    node_count=np.int64,
    draw_count=np.int64,
    step_count=np.int64,
    planning=np.int64,  # counts plannings, so that nothing needs clearing between them
    reached_count=np.int64,
    best_node=np.int64,
    best_value=np.float64,
    plain_value=np.float64,  # of the turn without a development card
    reached=(np.int16, MAX_NODES + 1),  # the nodes where this planning may end
    node_keys=(np.int64, MAX_NODES),
    keys_met=(np.int64, KEY_WORDS),  # a bit for each built node's key, which spares most searches
    scratch_handle=VIEW_HANDLE,
    scratch_view=VIEW,
    scratch_state=STATE,
    ending=STATE,
    met=(np.int64, MET_SLOTS),  # hashes of a step with its planning
    steps=(STEP, MAX_STEPS),
    nodes=(NODE, MAX_NODES),
    draws=(DRAW, MAX_DRAWS),
)


@jit
def clear_decision(decision: Decision, seat: int, choice_limit: int) -> None:
    decision.seat, decision.choice_limit = seat, choice_limit
    decision.choice_count = decision.node_count = decision.draw_count = 0
    decision.longest_list, decision.last_trades_margin = MAX_ROBBER_MOVES, _LAST_TRADES_MARGIN
    decision.keys_met.fill(0)
    decision.card_boosts.fill(0.0)
    start_list(decision.weighed, MAX_CHOICES)
    decision.level.fill(1.0)
    decision.scale.fill(1.0)
    decision.hand_change.fill(0)
    decision.change_score.fill(0)


@jit
def plan_briefly(decision: Decision) -> None:
    """For the many plans that only price a trade. It holds to the end of the decision."""
    decision.longest_list, decision.last_trades_margin = _BRIEF_LIST, _BRIEF_MARGIN


@jit
def take_options(decision: Decision) -> int:
    """Copy the shortlist to `options`. Returns its length."""
    for place in range(decision.shortlist.size):
        decision.options[place] = decision.shortlist.actions[place]
    return decision.shortlist.size


@jit
def is_wanted(decision: Decision, value: float) -> bool:
    """Whether a choice of this value would be among the best."""
    last = decision.choice_count - 1
    return decision.choice_count < decision.choice_limit or value > decision.choices[last].value


@jit
def add_choice(decision: Decision, value: float) -> Record:
    """Make room for a choice, and return it without actions."""
    place = decision.choice_count
    while place > 0 and decision.choices[place - 1].value < value:
        assign(decision.choices[place], decision.choices[place - 1])
        place -= 1
    decision.choice_count = min(decision.choice_count + 1, decision.choice_limit)
    choice = decision.choices[place]
    choice.value, choice.length = value, 0
    return choice


@jit
def prepend(choice: Record, earlier: Action) -> None:
    """Put an action first. An overlong choice loses its last action, to be planned again."""
    if choice.length == MAX_PLAN:
        for place in range(MAX_PLAN - 1):
            choice.actions[place] = choice.actions[place + 1]
        choice.length -= 1
    choice.actions[choice.length] = earlier
    choice.length += 1


@jit
def misjudgement(decision: Decision, option: int) -> int:
    """What an exploring decision adds to the score of an option."""
    if not decision.noise:
        return 0
    return int((2 * fraction(draw(decision.key, option)) - 1) * decision.noise * UNIT)
