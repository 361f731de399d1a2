"""A search that rolls out its close choices before it acts.

The search's own values count as a few rollouts. So the race ends at once where those are far apart,
or where the choices lead to nearly the same, and runs on where it is close and the stakes are high.
"""

from dataclasses import replace

import numpy as np

from ntuple.arena.rollouts.race import ENTRANT, TERMS, lead_of, run_race
from ntuple.arena.rollouts.roller import seat_rollouts
from ntuple.arena.rollouts.sample import ROLLOUT
from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Record, jit, new_record, record_type
from ntuple.compiler.pointers import address_of, record_reader
from ntuple.defaults import shipped_config
from ntuple.game.actions import Action, Kind
from ntuple.game.board import Board
from ntuple.game.cards import Dev, count
from ntuple.game.legal import playable_devs
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import Phase, State, in_setup
from ntuple.game.streams import draw
from ntuple.players.agent import DECIDE, Agent
from ntuple.players.search.decide import SEARCH_WORKSPACE, may_offer, start_on
from ntuple.players.search.decision import Decision
from ntuple.players.search.player import Search
from ntuple.players.search.tree import is_forbidden
from ntuple.players.settings import MAX_CHOICES, SearchSettings
from ntuple.players.shortlists import consider, start_list

_MOST_ROLLOUTS = 512  # of one choice
_BATCH = 6
_SURENESS = 1.5
_PRIOR_ROLLOUTS = 4.0  # the search misses a gap by about as much as the mean of so many does
_TRIFLE = 0.002
_SETUP_TURNS = 10  # a rollout of the setup ends with the first turn, and takes as long as so many
_KEY = -6  # a stream of the decision's key
_PLAYING = replace(
    SearchSettings(**shipped_config("search", "v2")),  # frozen, so no later default changes a game
    depth=1,
    belief="counts",
    worlds=1,
    roads=3,
    offers=0,
    partner_model=False,
    plans_robber_once=True,
    prunes_plans=True,
    explore_noise=0.15,
)
"""Of every seat in a rollout. Trades there would take five times as long, and tell little more."""

_WORK = record_type(
    search=np.int64,  # the address of its DECIDE function
    rollout=ROLLOUT,
    terms=TERMS,
    entrants=(ENTRANT, MAX_CHOICES),
    values=(np.float64, (MAX_CHOICES, _MOST_ROLLOUTS)),
    places=(np.int64, MAX_CHOICES),  # of the entrants, among the decision's choices
)
_work_at, _search_at = record_reader(_WORK), record_reader(SEARCH_WORKSPACE)
_decide = DECIDE.call


def install_rollouts(agent: Agent, search: Search) -> object:
    """Around a search that is installed. Keep the result alive while the agent is in use."""
    work, leaf = new_record(_WORK), search.leaf.fast_leaf
    work["search"], agent["rollout_workspace"] = agent["decide"], address_of(work)
    agent["decide"] = DECIDE.address(_decide_by_rollouts)
    terms, rollout = work["terms"], work["rollout"]
    terms["batch"], terms["sureness"], terms["trifle"] = _BATCH, _SURENESS, _TRIFLE
    terms["prior_rollouts"], terms["drops_first"] = _PRIOR_ROLLOUTS, True
    rollout["trading"] = True  # so that the leaf values cards as it does in the game
    return work, seat_rollouts(rollout, [Search(leaf, _PLAYING)] * MAX_SEATS, leaf)


@jit
def _decide_by_rollouts(agent: Agent, board: Board, seen: State) -> Action:
    work, decision = _work_at(agent.rollout_workspace), _search_at(agent.workspace).decision
    decision.weighed.size = 0
    chosen = _decide(work.search, (agent, board, seen))
    may_knight = seen.phase == Phase.BEFORE_ROLL and count(playable_devs(seen), Dev.KNIGHT) > 0
    if may_knight and not is_forbidden(agent, Kind.KNIGHT):
        return _knight_or_roll(agent, work, board, seen, chosen)
    # Only depth 2 weighs the choices of these phases, and only those that are close.
    if decision.weighed.size < 2 or seen.phase == Phase.DISCARD or seen.phase >= Phase.ANSWER:
        return chosen
    best = _reweigh(agent, work, decision, board, seen)
    if best == work.places[0]:
        return chosen
    return start_on(agent.memory, decision.choices[best], may_offer(agent, board, seen))


@jit
def _knight_or_roll(agent: Agent, work: Record, board: Board, seen: State, usual: Action) -> Action:
    for index in range(2):
        entrant = work.entrants[index]
        entrant.choice.actions[0] = Kind.KNIGHT + Kind.ROLL - usual if index else usual
        entrant.choice.length, entrant.choice.value = 1, 0.0
    _race(agent, work, board, seen, 2)
    return work.entrants[work.terms.leader].choice.actions[0]


@jit
def _reweigh(agent: Agent, work: Record, decision: Decision, board: Board, seen: State) -> int:
    """Give the weighed choices new values. Returns the index of the best."""
    weighed, size = decision.weighed, decision.weighed.size
    for index in range(size):
        work.places[index] = weighed.actions[index]
        assign(work.entrants[index].choice, decision.choices[weighed.actions[index]])
        if not in_setup(seen):  # where depth 2 has tried just one way for the rivals to place
            work.entrants[index].choice.value = weighed.scores[index]
    _race(agent, work, board, seen, size)

    leader, top = work.terms.leader, weighed.scores[0]
    start_list(weighed, MAX_CHOICES)
    consider(weighed, work.places[leader], top)
    for index in range(size):
        if index != leader:
            gap, _ = lead_of(work.terms, work.entrants, work.values, leader, index)
            consider(weighed, work.places[index], top - max(gap, 0.0))
    return work.places[leader]


@jit
def _race(agent: Agent, work: Record, board: Board, seen: State, size: int) -> None:
    rollout, entrants = work.rollout, work.entrants[:size]
    for entrant in entrants:
        entrant.rollouts, entrant.total, entrant.dropped = 0, 0.0, False
    for seat in range(board.players):  # the setup has no dice, but rivals do not place as we would
        rollout.table.agents[seat].settings.explore = in_setup(seen) and seat != agent.seat
    work.terms.key, work.terms.leader, rollout.evaluations = draw(agent.key, _KEY), 0, 0
    rollout.horizon = 1 if in_setup(seen) else agent.settings.horizon
    turns = agent.settings.rollout_turns // (_SETUP_TURNS if in_setup(seen) else 1) + 1
    run_race(rollout, agent.belief, board, seen, work.terms, entrants, work.values, turns)
    agent.leaf.evaluations += rollout.evaluations
