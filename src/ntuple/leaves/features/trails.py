"""How long one or two more roads make a seat's longest. Released features read it, so it is fixed.

It tries the paths that start at a loose end, and so sees dead ends, and roads that join two parts.
It misses what two roads gain in two different places.
"""

from ntuple.compiler.hashing import hash_of
from ntuple.compiler.jit import Record, inlined, jit
from ntuple.game.geometry import EAST, ROW, SOUTH, ends_of
from ntuple.game.roads import free_edges, longest_trail, rival_buildings
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import MAX_ROADS, MIN_LONGEST_ROAD, State
from ntuple.leaves.features.memo import entry_for


@jit
def road_chance(state: State, seat: int, by_one: int, by_two: int) -> int:
    """From its `longer_trails`: 2 if one road wins the seat Longest Road, 1 if two do, else 0."""
    longest = MIN_LONGEST_ROAD - 1
    for rival in range(MAX_SEATS):
        longest = max(longest, (rival != seat) * state.road_length[rival])
    return (state.road_holder != seat) * ((by_one > longest) + (by_two > longest))


@jit
def rival_trails(state: State, seat: int, memo: Record) -> tuple[int, int]:
    """The best of the rivals' `longer_trails`, and no less than 4."""
    by_one = by_two = MIN_LONGEST_ROAD - 1
    for rival in range(MAX_SEATS):
        if rival != seat and state.road_count[rival] + 1 >= by_one:
            lengths = longer_trails(state, rival, memo)
            by_one, by_two = max(by_one, lengths[0]), max(by_two, lengths[1])
    return by_one, by_two


@jit
def longer_trails(state: State, seat: int, memo: Record) -> tuple[int, int]:
    """The length after one more road, and after two."""
    east, south = state.roads[seat, EAST], state.roads[seat, SOUTH]
    blocked, touched = rival_buildings(state, seat), ends_of(east, south)
    loose = east ^ east << 1 ^ south ^ south << ROW
    starts = (loose if loose else touched) & ~blocked  # a ring has no loose end
    first_east, first_south = free_edges(state, starts)
    near = ends_of(first_east, first_south)
    open_east, open_south = free_edges(state, near & ~blocked)
    key = hash_of(east, south, open_east, open_south) ^ (blocked & (near | touched))
    entry = entry_for(memo.trails, key)
    if entry.key != key:
        entry.key = key
        entry.by_one, entry.by_two = _try_paths(state, seat, starts, blocked)
    return entry.by_one, entry.by_two


@jit
def _try_paths(state: State, seat: int, starts: int, blocked: int) -> tuple[int, int]:
    east, south = state.roads[seat, EAST], state.roads[seat, SOUTH]
    left = MAX_ROADS - state.road_count[seat]
    by_one = by_two = int(state.road_length[seat])
    firsts = free_edges(state, starts if left else 0)
    while firsts[0] | firsts[1]:
        first, firsts = _take_edge(firsts)
        by_one = max(by_one, longest_trail(east | first[0], south | first[1], blocked))
        onward = ends_of(first[0], first[1]) & ~blocked & ~starts
        seconds = free_edges(state, onward if left > 1 else 0)
        seconds = seconds[0] & ~first[0], seconds[1] & ~first[1]
        while seconds[0] | seconds[1]:
            second, seconds = _take_edge(seconds)
            both = east | first[0] | second[0], south | first[1] | second[1]
            by_two = max(by_two, longest_trail(both[0], both[1], blocked))
    return by_one, max(by_one, by_two)


@inlined
def _take_edge(edges: tuple[int, int]) -> tuple[tuple[int, int], tuple[int, int]]:
    """One of some east and south edges, and the rest."""
    east, south = edges
    one_east, one_south = east & -east, 0 if east else south & -south
    return (one_east, one_south), (east ^ one_east, south ^ one_south)
