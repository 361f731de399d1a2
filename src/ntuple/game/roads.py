"""Where a seat's roads lead, and how long they are."""

from ntuple.compiler.intrinsics import bit_count
from ntuple.compiler.jit import jit
from ntuple.game.geometry import (
    EAST,
    EAST_EDGES,
    ROW,
    SOUTH,
    SOUTH_EDGES,
    edges_touching,
    ends_of,
    step_along,
)
from ntuple.game.state import MAX_ROADS, State, buildings


@jit
def rival_buildings(state: State, seat: int) -> int:
    return state.occupied & ~buildings(state, seat)


@jit
def network(state: State, seat: int) -> int:
    """The vertices from which this seat may build a road."""
    reached = ends_of(state.roads[seat, EAST], state.roads[seat, SOUTH])
    return reached & ~state.occupied | buildings(state, seat)


@jit
def extend(state: State, seat: int, vertices: int) -> int:
    """These vertices, and those from which the seat could build on after one more road."""
    east, south = EAST_EDGES & ~state.all_roads[EAST], SOUTH_EDGES & ~state.all_roads[SOUTH]
    return vertices | step_along(vertices, east, south) & ~rival_buildings(state, seat)


@jit
def free_edges(state: State, vertices: int) -> tuple[int, int]:
    """The east and south edges without a road that touch these vertices."""
    east, south = edges_touching(vertices)
    return east & ~state.all_roads[EAST], south & ~state.all_roads[SOUTH]


@jit
def road_places(state: State, seat: int) -> tuple[int, int]:
    """The east and south edges on which this seat may build, if it has a road left."""
    return free_edges(state, network(state, seat) if state.road_count[seat] < MAX_ROADS else 0)


@jit
def longest_trail(east: int, south: int, blocked: int) -> int:
    """The most edges in a walk that repeats none. It may end at a blocked vertex, not pass it."""
    # Strip all loose edges at once, round after round. Each round shortens the longest trail at
    # both of its ends, so the rounds measure it, unless they get stuck on a ring.
    left_east, left_south, stripped, last = east, south, 0, 0
    while left_east | left_south:
        west, upright = left_east << 1, left_south | left_south << ROW
        inner = (left_east & west | (left_east | west) & upright) & ~blocked
        kept_east, kept_south = left_east & inner & inner >> 1, left_south & inner & inner >> ROW
        if kept_east == left_east and kept_south == left_south:
            return _longest_with_rings(east, south, blocked)
        left_east, left_south = kept_east, kept_south
        stripped, last = stripped + last, 2 if inner else 1
    return stripped + last


@jit
def _longest_with_rings(east: int, south: int, blocked: int) -> int:
    west, upright = east << 1, south | south << ROW
    touched = east | west | upright
    # A longest trail starts at a loose end, a fork or a blocked vertex, unless it is a plain ring.
    starts = (east ^ west ^ upright) | touched & blocked
    longest = visited = 0
    while starts:
        start = starts & -starts
        starts ^= start
        length, seen = _longest_from(start, east, south, blocked)
        longest = max(longest, length)
        visited |= seen
    rings = touched & ~visited
    while rings:
        length, seen = _longest_from(rings & -rings, east, south, blocked)
        longest = max(longest, length)
        rings &= ~seen
    return longest


@jit
def _longest_from(here: int, east: int, south: int, blocked: int) -> tuple[int, int]:
    """The longest trail from one vertex, and all vertices met on the way.

    A depth-first search. Its stack is `path`, with two bits for the direction of each step.
    """
    path = length = longest = tried = 0
    seen = here
    while True:
        exits = (
            (here & east != 0)
            | (here >> 1 & east != 0) << 1
            | (here & south != 0) << 2
            | (here >> ROW & south != 0) << 3
        ) & -(1 << tried)
        if exits and not (length and here & blocked):
            direction = bit_count((exits & -exits) - 1)
            path, length, tried = path << 2 | direction, length + 1, 0
            longest = max(longest, length)
        elif length:
            direction = path & 3 ^ 1
            path, length, tried = path >> 2, length - 1, (path & 3) + 1
        else:
            return longest, seen
        # Crossing an edge takes it off the board; crossing back restores it.
        stride = ROW if direction & 2 else 1
        there = here >> stride if direction & 1 else here << stride
        crossed = min(here, there)
        east ^= 0 if direction & 2 else crossed
        south ^= crossed if direction & 2 else 0
        here = there
        seen |= here


@jit
def measure_road(state: State, seat: int) -> int:
    roads = state.roads[seat]
    return longest_trail(roads[EAST], roads[SOUTH], rival_buildings(state, seat))
