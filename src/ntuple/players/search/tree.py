"""The sets of builds that a turn can lead to, each judged once however it is paid for."""

from ntuple.compiler.intrinsics import assign, lowest_bit, wrapping_add
from ntuple.compiler.jit import Code, Record, jit
from ntuple.game.actions import Action, Kind, action
from ntuple.game.board import Board
from ntuple.game.cards import KINDS, Dev, count, one, total
from ntuple.game.geometry import EAST, SOUTH, ends_of
from ntuple.game.legal import city_places, settlement_places
from ntuple.game.moves import end_turn
from ntuple.game.pieces import place_city, place_road, place_settlement
from ntuple.game.roads import extend, network, road_places
from ntuple.game.state import MIN_LONGEST_ROAD, State, all_points
from ntuple.game.streams import draw
from ntuple.leaves.evaluator import odds_of
from ntuple.players.agent import Agent
from ntuple.players.search.cache import aim, best_roads, position_key, score_of
from ntuple.players.search.decision import KEY_WORDS, MAX_DRAWS, MAX_NODES, NONE, Decision
from ntuple.players.settings import MAX_ROBBER_MOVES, MAX_SHORTLISTED_ROADS

_EVERYONE = -1
_CLOSE_RACE = 2  # roads
_MANY_CARDS, _FEW_ROADS = 12, 4
_ROOM_FOR_ROOTS = MAX_ROBBER_MOVES + KINDS + 3


class Build(Code):
    """In the order of `Kind`."""

    ROAD = 0
    SETTLEMENT = 1
    CITY = 2


@jit
def new_root(decision: Decision, board: Board, state: State) -> int:
    """A node for this position. Change its state as needed, then `judge` it."""
    index = decision.node_count
    decision.node_count += 1
    decision.node_keys[index] = draw(0, index)
    node = decision.nodes[index]
    assign(node.state, state)
    node.roads_built = 0
    end_turn(board, node.state)
    return index


@jit
def _open(agent: Agent, decision: Decision, board: Board, node: Record) -> None:
    aim(agent, board, node.state, node.key, decision.seat, node.state.dev[decision.seat], node.own)
    node.children.fill(NONE)
    node.best_place.fill(NONE)
    node.draw = node.planning = NONE
    node.won = all_points(node.state, decision.seat) >= board.points_to_win


@jit
def judge(agent: Agent, decision: Decision, board: Board, root: Record) -> None:
    root.key = position_key(agent, board, root.state)
    _judge(agent, decision, board, root, root, _EVERYONE)


@jit
def _judge(
    agent: Agent, decision: Decision, board: Board, node: Record, alike: Record, rivals: int
) -> None:
    """Judge the planner and this mask of rivals. The others keep their odds of the node `alike`."""
    state = node.state
    _open(agent, decision, board, node)
    if state.free_roads:
        east, south = road_places(state, decision.seat)
        if east | south and not node.won:
            return  # the turn cannot end here
        state.free_roads = 0
    for rival in range(len(node.odds)):
        if rival == decision.seat or rival >= board.players:
            node.odds[rival] = 0.0
        elif rivals >> rival & 1:
            aim(agent, board, state, node.key, rival, state.dev[rival], decision.scratch_handle)
            score = score_of(agent, board, state, decision.scratch_handle, state.hand[rival])
            node.odds[rival] = odds_of(score)
        else:
            node.odds[rival] = alike.odds[rival]


@jit
def _rivals_near(board: Board, one: State, other: State, seat: int) -> int:
    """A mask of the rivals to whom it matters which of two positions the seat's builds lead to."""
    if one.free_roads or one.road_holder != other.road_holder:
        return _EVERYONE
    changed = ends_of(
        one.all_roads[EAST] ^ other.all_roads[EAST], one.all_roads[SOUTH] ^ other.all_roads[SOUTH]
    )
    changed |= one.open_sites ^ other.open_sites
    length, near = other.road_length[seat], 0
    longer = length > one.road_length[seat] and length >= MIN_LONGEST_ROAD - 1
    for rival in range(board.players):
        blocked = extend(one, rival, network(one, rival)) & changed != 0
        raced = longer and abs(other.road_length[rival] - length) <= _CLOSE_RACE
        near |= (blocked | raced) << rival
    return near


@jit
def is_forbidden(agent: Agent, option: Action) -> bool:
    for forbidden in agent.forbidden:
        if not forbidden:
            break
        if forbidden == option:
            return True
    return False


@jit
def expand(agent: Agent, decision: Decision, board: Board, index: int, build: int) -> None:
    """Make a node's children for one kind of build."""
    node, seat = decision.nodes[index], decision.seat
    node.children[build] = 0
    if build == Build.ROAD:
        # Each road of a turn has half as long a shortlist as the one before.
        limit = max(_first_roads(agent, decision) >> node.roads_built, 1)
        roads = best_roads(agent, board, node.state, seat, limit, decision.shortlist)
        for place in range(roads.size):
            _add_child(agent, decision, board, index, build, roads.edges[place])
        return
    sites = (
        city_places(node.state, seat)
        if build == Build.CITY
        else settlement_places(node.state, seat)
    )
    while sites and node.children[build] < MAX_SHORTLISTED_ROADS:
        _add_child(agent, decision, board, index, build, lowest_bit(sites))
        sites &= sites - 1


@jit
def _first_roads(agent: Agent, decision: Decision) -> int:
    """With many cards to spend, a long list would fill the tree before the plans that win."""
    world, limit = decision.worlds[0], min(agent.settings.roads, decision.longest_list)
    rich = total(world.hand[decision.seat]) > _MANY_CARDS
    rich |= count(world.dev[decision.seat], Dev.MONOPOLY) > 0
    return min(limit, _FEW_ROADS) if rich and agent.settings.prunes_plans else limit


@jit
def _add_child(
    agent: Agent, decision: Decision, board: Board, index: int, build: int, place: int
) -> None:
    parent, option = decision.nodes[index], action(Kind.ROAD + build, place, 0)
    # A sum is the same in any order, so the same builds in another order find the same node.
    key = wrapping_add(decision.node_keys[index], draw(1, option))
    word, bit = key >> 6 & KEY_WORDS - 1, 1 << (key & 63)
    found = decision.node_count - 1 if decision.keys_met[word] & bit else NONE
    decision.keys_met[word] |= bit
    while found >= 0 and decision.node_keys[found] != key:
        found -= 1
    if found < 0:
        if decision.node_count >= MAX_NODES - _ROOM_FOR_ROOTS:
            return
        found = decision.node_count
        decision.node_count += 1
        decision.node_keys[found] = key
        node = decision.nodes[found]
        assign(node.state, parent.state)
        node.roads_built = parent.roads_built + (build == Build.ROAD)
        if build == Build.ROAD:
            place_road(board, node.state, decision.seat, place)
            node.state.free_roads = max(node.state.free_roads - 1, 0)
        elif build == Build.SETTLEMENT:
            place_settlement(board, node.state, decision.seat, place)
        else:
            place_city(board, node.state, decision.seat, place)
        # Who holds Longest Road may depend on the order of the builds.
        change = draw(2, node.state.road_holder) ^ draw(2, parent.state.road_holder)
        node.key = parent.key ^ draw(1, option) ^ change
        alike, rivals, prunes = parent, _EVERYONE, agent.settings.prunes_plans
        if build != Build.ROAD and parent.children[build]:
            alike = decision.nodes[parent.child[build, 0]]
            if build == Build.CITY:
                rivals = 0
            elif prunes:
                rivals = _rivals_near(board, alike.state, node.state, decision.seat)
        elif build == Build.ROAD and prunes:
            rivals = _rivals_near(board, parent.state, node.state, decision.seat)
        _judge(agent, decision, board, node, alike, rivals)
    parent.child[build, parent.children[build]] = found
    parent.child_action[build, parent.children[build]] = option
    parent.children[build] += 1


@jit
def expand_draw(agent: Agent, decision: Decision, board: Board, node: Record) -> None:
    """Make ready to judge each development card that a purchase at this node could bring."""
    if decision.draw_count == MAX_DRAWS:
        return
    node.draw = decision.draw_count
    decision.draw_count += 1
    drawn, state, seat = decision.draws[node.draw], node.state, decision.seat
    # Any card that the planner has not seen is as likely to come, be it dealt to a rival here.
    unseen = state.deck
    for rival in range(board.players):
        unseen += state.dev[rival] if rival != seat else 0
    drawn.winning = 0.0
    for card in range(KINDS):
        drawn.chance[card] = count(unseen, card) / total(unseen)
        if card == Dev.POINT and all_points(state, seat) + 1 >= board.points_to_win:
            drawn.winning, drawn.chance[card] = drawn.chance[card], 0.0
        if drawn.chance[card]:
            aim(agent, board, state, node.key, seat, state.dev[seat] + one(card), drawn.views[card])
