"""One decision of the search, from an observation to an action."""

from ntuple.belief.interface import expect_hands
from ntuple.belief.worlds import sample_world
from ntuple.compiler.intrinsics import assign, clear
from ntuple.compiler.jit import Record, jit, record_type
from ntuple.compiler.pointers import record_reader
from ntuple.game.actions import Action, Kind, kind_of
from ntuple.game.board import Board
from ntuple.game.legal import playable_devs
from ntuple.game.state import Phase, State, in_setup
from ntuple.game.streams import draw, fraction
from ntuple.players.agent import SHUN, Agent
from ntuple.players.policies import builder_action, should_chase_robber
from ntuple.players.search.decision import DECISION, NONE, Decision, clear_decision
from ntuple.players.search.discards import choose_discards
from ntuple.players.search.lookahead import LOOKAHEAD, look_ahead
from ntuple.players.search.opening import choose_opening
from ntuple.players.search.rivals import study_rivals
from ntuple.players.search.robber import choose_robber
from ntuple.players.search.second_opinion import REJUDGE
from ntuple.players.search.trading.answers import answer_offer, may_trade
from ntuple.players.search.trading.closing import choose_partner
from ntuple.players.search.trading.deals import next_deal
from ntuple.players.search.trading.pricing import list_deals
from ntuple.players.search.trading.quick_offers import list_offers
from ntuple.players.search.turn import choose_turn

SEARCH_WORKSPACE = record_type(decision=DECISION, ahead=LOOKAHEAD)
_workspace_at = record_reader(SEARCH_WORKSPACE)
_QUICK_SITES = 4
_shun, _rejudge = SHUN.call, REJUDGE.call


@jit
def decide_search(agent: Agent, board: Board, seen: State) -> Action:
    memory, settings, phase = agent.memory, agent.settings, seen.phase
    workspace = _workspace_at(agent.workspace)
    decision = workspace.decision

    # Step 1. Follow the plan, and settle what needs no search.
    if memory.planned:
        memory.planned -= 1
        return memory.plan[memory.planned]
    if phase == Phase.BEFORE_ROLL:
        # A card that frees no hex is as good after the roll, when more is known.
        return Kind.KNIGHT if should_chase_robber(seen) else Kind.ROLL
    hand = seen.hand[agent.seat]
    if phase == Phase.ANSWER and not may_trade(settings, hand, seen.wanted):
        return Kind.DECLINE
    if memory.turn != seen.turn:
        memory.turn, memory.last_offer, memory.priced_hand = seen.turn, NONE, NONE
    priced = memory.priced_hand == hand and seen.offers > 0
    if not priced:
        memory.haggle.struck.fill(0)
    offering = may_offer(agent, board, seen)
    if offering and priced:
        if _next_offer(agent, board, seen) != NONE:
            return memory.last_offer
        offering = False

    # Step 2. Turn up the hidden cards. From here on only these samples are read.
    kept = _begin_decision(agent, decision, board, seen, offering)

    # Step 3. Value the choices at depth 1.
    if phase == Phase.ANSWER:
        memory.priced_hand = hand
        return answer_offer(agent, decision, board)
    if phase == Phase.CHOOSE_PARTNER:
        return choose_partner(agent, decision, board)
    if phase == Phase.DISCARD:
        choose_discards(agent, decision, board)
    elif phase == Phase.ROBBER:
        choose_robber(agent, decision, board, False)
    elif in_setup(seen):
        choose_opening(agent, decision, board)
    else:
        choose_turn(agent, decision, board)
    if not decision.choice_count:  # a host engine forbade them all
        return builder_action(board, seen, False, decision.shortlist)

    # Step 4. Ask the table before spending, but play a card before asking.
    best = decision.choices[0]
    may_ask = offering and best.value < 1 and not _starts_with_card(best)
    if may_ask and _first_offer(agent, decision, board, seen) != NONE:
        return memory.last_offer

    # Step 5. Tell close choices apart at depth 2, and start on the best.
    if agent.rejudge:
        _rejudge(agent.rejudge, (agent, decision, board, kept))
    choice = decision.choices[look_ahead(agent, decision, workspace.ahead, board)]
    return start_on(memory, choice, offering)


@jit
def may_offer(agent: Agent, board: Board, seen: State) -> bool:
    return seen.phase == Phase.MAIN and board.trading and seen.offers < agent.settings.offers


@jit
def start_on(memory: Record, choice: Record, offering: bool) -> Action:
    """A choice's first action. The rest is the plan, unless a card brings more to trade with."""
    first = choice.actions[choice.length - 1]
    replans = offering and kind_of(first) in (Kind.YEAR_OF_PLENTY, Kind.MONOPOLY)
    memory.planned = 0 if replans else choice.length - 1
    for place in range(memory.planned):
        memory.plan[place] = choice.actions[place]
    return first


@jit
def _begin_decision(
    agent: Agent, decision: Decision, board: Board, seen: State, offering: bool
) -> int:
    """Returns how many choices go on to depth 2."""
    settings, phase = agent.settings, seen.phase
    explores = fraction(draw(agent.key, -3)) < settings.explore
    deep = settings.depth > 1 and not explores and phase != Phase.DISCARD
    kept = settings.choices if deep else 1
    if deep and settings.opening_choices and in_setup(seen):
        kept = settings.opening_choices
    if settings.depth == 1 and settings.finishes_setup and board.trading and in_setup(seen):
        kept = 1 if explores else _QUICK_SITES
    clear_decision(
        decision,
        seen.mover if phase == Phase.ANSWER else agent.seat,
        max(kept, agent.rejudged_choices),
    )
    decision.noise = settings.explore_noise if explores else 0.0
    decision.key = draw(agent.key, -4)

    may_take = phase == Phase.ROBBER or (phase == Phase.MAIN and playable_devs(seen) != 0)
    rivals_matter = may_take or offering or phase in (Phase.ANSWER, Phase.CHOOSE_PARTNER)
    decision.world_count = settings.worlds if rivals_matter or deep else 1
    # With the same samples all turn, each answer finds most of its scores in the cache.
    key = draw(board.key, seen.turn) if settings.prunes_trades and board.trading else agent.key
    for index in range(decision.world_count):
        sample_world(agent.belief, board, seen, draw(key, index), decision.worlds[index])
    if rivals_matter:
        study_rivals(agent, decision, board)
    if may_take:
        expected = decision.shortlist.terms.expected
        expect_hands(agent.belief.expect, (agent.belief, board, seen, expected))
    _set_switches(agent, decision, board)
    return kept


@jit
def _set_switches(agent: Agent, decision: Decision, board: Board) -> None:
    """They change the shortlists of the agent's own turn only, but its trades in any turn."""
    world, terms = decision.worlds[0], decision.shortlist.terms
    terms.seat, terms.usual_turns = agent.seat, agent.settings.usual_turns
    terms.key = draw(agent.key, -5)
    assign(terms.relations, agent.relations)
    if world.mover == agent.seat:
        assign(decision.shortlist.switches, agent.switches)
    else:
        clear(decision.shortlist.switches)
    decision.shunned = 0
    for address in agent.switches.shun:
        if not address:
            break
        decision.shunned |= _shun(address, (board, world, terms))


@jit
def _first_offer(agent: Agent, decision: Decision, board: Board, seen: State) -> Action:
    """With this hand, or NONE."""
    memory, settings = agent.memory, agent.settings
    if settings.haggles:
        memory.priced_hand = seen.hand[agent.seat]
        list_deals(agent, decision, board)
        return _next_offer(agent, board, seen)
    list_offers(agent, decision, board, settings.offers - seen.offers)
    if decision.offers.actions[0] != NONE:
        memory.priced_hand = seen.hand[agent.seat]
        memory.last_offer, memory.next_offer = (
            decision.offers.actions[0],
            decision.offers.actions[1],
        )
    return decision.offers.actions[0]


@jit
def _next_offer(agent: Agent, board: Board, seen: State) -> Action:
    memory, chosen = agent.memory, agent.memory.next_offer
    if agent.settings.haggles:
        chosen = next_deal(memory.haggle, board, agent.settings.offers - seen.offers)
    if chosen != NONE:
        memory.last_offer = chosen
    return chosen


@jit
def _starts_with_card(choice: Record) -> bool:
    return Kind.KNIGHT <= kind_of(choice.actions[choice.length - 1]) <= Kind.MONOPOLY
