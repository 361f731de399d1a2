"""One decision of the search, from an observation to an action."""

from ntuple.belief.seam import expect_hands
from ntuple.belief.worlds import sample_world
from ntuple.compiler.intrinsics import assign, clear
from ntuple.compiler.jit import Record, jit, record_type
from ntuple.compiler.pointers import record_reader
from ntuple.game.actions import Action, Kind, kind_of
from ntuple.game.board import Board
from ntuple.game.cards import covers
from ntuple.game.legal import playable_devs
from ntuple.game.state import Phase, State, in_setup
from ntuple.game.streams import draw, fraction
from ntuple.players.builders import builder_action, should_chase_robber
from ntuple.players.seam import SHUN, Agent
from ntuple.players.search.desk import DESK, NONE, Desk, clear_desk
from ntuple.players.search.discards import choose_discards
from ntuple.players.search.lookahead import LOOKAHEAD, look_ahead
from ntuple.players.search.opening import choose_opening
from ntuple.players.search.rivals import study_rivals
from ntuple.players.search.trading import answer_offer, choose_partner, list_offers
from ntuple.players.search.turn import choose_robber, choose_turn

SEARCH_WORKSPACE = record_type(desk=DESK, ahead=LOOKAHEAD)
_workspace_at = record_reader(SEARCH_WORKSPACE)
_shun = SHUN.call


@jit
def decide_search(agent: Agent, board: Board, seen: State) -> Action:
    memory, settings, phase = agent.memory, agent.settings, seen.phase
    workspace = _workspace_at(agent.workspace)
    desk = workspace.desk

    # Step 1. Follow the plan, and settle what needs no search.
    if memory.planned:
        memory.planned -= 1
        return memory.plan[memory.planned]
    if phase == Phase.BEFORE_ROLL:
        # A card that frees no hex is as good after the roll, when more is known.
        return Kind.KNIGHT if should_chase_robber(seen) else Kind.ROLL
    if phase == Phase.ANSWER and not covers(seen.hand[agent.seat], seen.wanted):
        return Kind.DECLINE
    if memory.turn != seen.turn:
        memory.turn, memory.offers, memory.last_offer = seen.turn, 0, NONE
    may_offer = phase == Phase.MAIN and board.trading and memory.offers < settings.offers
    if may_offer and memory.offers and memory.next_offer_hand == seen.hand[agent.seat]:
        if memory.next_offer != NONE:
            return _make_offer(memory, memory.next_offer)
        may_offer = False

    # Step 2. Turn up the hidden cards. From here on only these samples are read.
    _set_desk(agent, desk, board, seen, may_offer)

    # Step 3. Value the choices at depth 1.
    if phase == Phase.ANSWER:
        return answer_offer(agent, desk, board)
    if phase == Phase.CHOOSE_PARTNER:
        return choose_partner(agent, desk, board)
    if phase == Phase.DISCARD:
        choose_discards(agent, desk, board)
    elif phase == Phase.ROBBER:
        choose_robber(agent, desk, board, False)
    elif in_setup(seen):
        choose_opening(agent, desk, board)
    else:
        choose_turn(agent, desk, board)
    if not desk.choice_count:  # a host engine forbade them all
        return builder_action(board, seen, False, desk.shortlist)

    # Step 4. Ask the table before spending, but play a card before asking.
    if may_offer and desk.choices[0].value < 1 and not _starts_with_card(desk.choices[0]):
        list_offers(agent, desk, board, settings.offers - memory.offers)
        if desk.offers.actions[0] != NONE:
            memory.next_offer, memory.next_offer_hand = (
                desk.offers.actions[1],
                seen.hand[agent.seat],
            )
            return _make_offer(memory, desk.offers.actions[0])

    # Step 5. Tell close choices apart at depth 2, and start on the best.
    choice = desk.choices[look_ahead(agent, desk, workspace.ahead, board)]
    first = choice.actions[choice.length - 1]
    if not (may_offer and kind_of(first) in (Kind.YEAR_OF_PLENTY, Kind.MONOPOLY)):
        memory.planned = choice.length - 1
        for place in range(memory.planned):
            memory.plan[place] = choice.actions[place]
    return first


@jit
def _set_desk(agent: Agent, desk: Desk, board: Board, seen: State, may_offer: bool) -> None:
    settings, phase = agent.settings, seen.phase
    explores = fraction(draw(agent.key, -3)) < settings.explore
    deep = settings.depth > 1 and not explores and phase != Phase.DISCARD
    clear_desk(
        desk, seen.mover if phase == Phase.ANSWER else agent.seat, settings.choices if deep else 1
    )
    desk.noise, desk.key = settings.explore_noise * explores, draw(agent.key, -4)

    may_take = phase == Phase.ROBBER or (phase == Phase.MAIN and playable_devs(seen) != 0)
    rivals_matter = may_take or may_offer or phase in (Phase.ANSWER, Phase.CHOOSE_PARTNER)
    desk.world_count = settings.worlds if rivals_matter or deep else 1
    for index in range(desk.world_count):
        sample_world(agent.belief, board, seen, draw(agent.key, index), desk.worlds[index])
    if rivals_matter:
        study_rivals(agent, desk, board)
    if may_take:
        expected = desk.shortlist.terms.expected
        expect_hands(agent.belief.expect, (agent.belief, board, seen, expected))
    _set_switches(agent, desk, board)


@jit
def _set_switches(agent: Agent, desk: Desk, board: Board) -> None:
    """They change the shortlists of the agent's own turn only, but its trades in any turn."""
    world, terms = desk.worlds[0], desk.shortlist.terms
    terms.seat, terms.usual_turns = agent.seat, agent.settings.usual_turns
    terms.key = draw(agent.key, -5)
    assign(terms.relations, agent.relations)
    if world.mover == agent.seat:
        assign(desk.shortlist.switches, agent.switches)
    else:
        clear(desk.shortlist.switches)
    desk.shunned = 0
    for address in agent.switches.shun:
        if not address:
            break
        desk.shunned |= _shun(address, (board, world, terms))


@jit
def _make_offer(memory: Record, option: Action) -> Action:
    memory.offers += 1
    memory.last_offer = option
    return option


@jit
def _starts_with_card(choice: Record) -> bool:
    return Kind.KNIGHT <= kind_of(choice.actions[choice.length - 1]) <= Kind.MONOPOLY
