"""The incremental tables against a slow, plain computation of every feature."""

import itertools
from pathlib import Path

import numpy as np
import pytest
import yaml
from positions import random_game, redealt

from ntuple.compiler.jit import new_record
from ntuple.errors import UserError
from ntuple.game.cards import unpack
from ntuple.game.geometry import EDGE_ENDS, HEX_CORNERS, VERTICES
from ntuple.game.rules import Rules
from ntuple.leaves.evaluator import EVALUATOR, UNIT, VIEW, odds_of, prepare, score_hand, win_chances
from ntuple.leaves.features.catalogue import FEATURES
from ntuple.leaves.features.measures import GAUGE, LEVELS, Measure, measure_hand, measure_seat
from ntuple.leaves.hand import HandLeaf
from ntuple.leaves.positions import Positions
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.leaves.tables.reader import IndexReader
from ntuple.leaves.tables.windows import window_index

LAYOUTS = Path(__file__).parents[3] / "conf" / "layout"
HANDS = ("cards", "city_need")


def random_leaf(layout):
    weights = np.random.default_rng(0).integers(-100, 100, layout.size).astype(np.int16)
    return TablesLeaf(layout, Rules(), weights)


def scorer(leaf, viewer=0):
    evaluator, view = new_record(EVALUATOR), new_record(VIEW)
    evaluator["viewer"] = viewer
    memory = leaf.install(evaluator)

    def score(board, state, seat):
        assert memory is not None
        prepare(evaluator, board, state, seat, view)
        return score_hand(evaluator, view, state.hand[seat])

    return score


def some_positions(games=3, every=37):
    for seed in range(games):
        board, _, states = random_game(seed)
        for state in [*states[:17], *states[17::every]]:
            yield board, state


def measures(board, state, seat):
    gauge = new_record(GAUGE)
    measure_seat(board, state, seat, gauge)
    return gauge["values"]


def plain_score(leaf, board, state, seat):
    values = {False: measures(board, state, seat), True: measure_hand(state.hand[seat])}
    layout, score = leaf.layout, 0
    for names, shape, start in zip(layout.tuples, layout.shapes, layout.starts, strict=False):
        features = [FEATURES[name] for name in names]
        cell = [sum(values[f.of_hand][f.measure] >= edge for edge in f.edges) for f in features]
        score += int(leaf.weights[start + np.ravel_multi_index(cell, shape)])
    for tile in range(19 * layout.hex_windows):
        score += int(leaf.weights[layout.starts[-1] + window_index(board, state, seat, tile)])
    return score


@pytest.mark.parametrize("name", ["small", "standard"])
@pytest.mark.parametrize("windows", [False, True])
def test_the_score_is_the_sum_of_one_weight_from_each_table(name, windows):
    tuples = yaml.safe_load((LAYOUTS / f"{name}.yaml").read_text())["tuples"]
    leaf = random_leaf(Layout(tuples, windows))
    score = scorer(leaf)
    for number, (board, state) in enumerate(some_positions()):
        seat = number % 4
        assert score(board, state, seat) == plain_score(leaf, board, state, seat)


def test_more_tuples_may_read_the_hand_than_one_batch_holds():
    tuples = [[hand, name] for hand in HANDS for name in list(FEATURES)[:25]]
    leaf = random_leaf(Layout([*tuples, ["points"]]))
    score, read = scorer(leaf), IndexReader(leaf.layout)
    for number, (board, state) in enumerate(some_positions()):
        seat = number % 4
        plain = plain_score(leaf, board, state, seat)
        assert score(board, state, seat) == plain
        one = Positions(np.array([board]), np.zeros(1, np.int64), np.array([state]))
        assert leaf.weights[read(one)[0, seat]].sum() == plain


def sites_by_distance(state, seat):
    """Breadth-first over the plain graph."""
    owner = {
        vertex: other
        for other, vertex in itertools.product(range(4), VERTICES)
        if (state.settlements[other] | state.cities[other]) >> vertex & 1
    }
    roads = {
        edge: other
        for other, edge in itertools.product(range(4), EDGE_ENDS)
        if state.roads[other, edge // 64] >> edge % 64 & 1
    }
    ends = {end for edge in roads if roads[edge] == seat for end in EDGE_ENDS[edge]}
    distance = {v: 0 for v in VERTICES if owner.get(v, seat if v in ends else None) == seat}
    for steps, edge in itertools.product((1, 2), set(EDGE_ENDS) - set(roads)):
        for near, far in itertools.permutations(EDGE_ENDS[edge]):
            if distance.get(near) == steps - 1 and owner.get(far, seat) == seat:
                distance.setdefault(far, steps)
    return {vertex: steps for vertex, steps in distance.items() if state.open_sites >> vertex & 1}


def test_measures_agree_with_a_plain_count():
    for number, (board, state) in enumerate(some_positions()):
        seat = number % 4
        values, sites = measures(board, state, seat), sites_by_distance(state, seat)
        assert values.min() >= 0 and values.max() < LEVELS
        for steps in range(3):
            worths = [board.site_value[vertex] for vertex in sites if sites[vertex] == steps]
            assert values[Measure.SITE_0 + steps] == max(worths, default=0)
            assert values[Measure.SITES_0 + steps] == sum(far <= steps for far in sites.values())
        pips = np.zeros(6, int)
        for tile, corners in enumerate(HEX_CORNERS):
            stake = (state.settlements[seat] >> corners & 1) + 2 * (
                state.cities[seat] >> corners & 1
            )
            pips[board.terrain[tile]] += stake.sum() * board.hex_pips[tile]
        assert list(values[Measure.PIPS : Measure.PIPS + 5]) == list(pips[:5])
        assert values[Measure.POINTS] == state.points[seat] + unpack(state.dev[seat])[1]
        assert values[Measure.RIVAL_POINTS] == max(np.delete(state.points, seat))
        assert values[Measure.WAIT] == (seat - state.mover) % 4


@pytest.mark.parametrize(
    "leaf", [HandLeaf(), random_leaf(Layout([[name] for name in FEATURES], hex_windows=True))]
)
def test_a_seats_score_reads_no_rivals_hidden_cards(leaf):
    score = scorer(leaf)
    for number, (board, state) in enumerate(some_positions()):
        assert score(board, state, 2) == score(board, redealt(state, 2, number), 2)


def test_hex_windows_fold_rotations_and_reflections_only():
    board, _, states = random_game(0)

    def index(own, rival):
        state = states[0].copy()
        for seat, corner in ((0, own), (1, rival)):
            state.settlements[seat] = 1 << HEX_CORNERS[9, corner]
        state.occupied = state.settlements.sum()
        return window_index(board, state, 0, 9)

    apart = {index(corner, (corner + way) % 6) for corner in range(6) for way in (2, 4)}
    opposite = {index(corner, (corner + 3) % 6) for corner in range(6)}
    assert len(apart) == len(opposite) == 1
    assert apart != opposite


def test_win_chances_are_a_softmax_of_the_scores():
    board, _, states = random_game(1)
    evaluator, chances, score = new_record(EVALUATOR), np.zeros(4), scorer(HandLeaf())
    _memory = HandLeaf().install(evaluator)
    win_chances(evaluator, board, states[400], new_record(VIEW), chances)
    odds = np.exp([score(board, states[400], seat) / UNIT for seat in range(4)])
    assert chances == pytest.approx(odds / odds.sum(), rel=1e-6)
    assert odds_of(10**9) == odds_of(32 * UNIT)


def test_aggression_scales_the_rivals_scores_only():
    board, _, states = random_game(1)
    plain, fierce = (scorer(HandLeaf(aggression), viewer=1) for aggression in (1, 2))
    assert fierce(board, states[400], 1) == plain(board, states[400], 1)
    assert fierce(board, states[400], 2) == pytest.approx(2 * plain(board, states[400], 2), abs=2)


@pytest.mark.parametrize(
    ("tuples", "cause"),
    [
        ([["pionts"]], "Unknown feature 'pionts'.*points"),
        (["points"], "list of features"),
        ([[]], "1 to 12 features"),
        ([], "1 to 256 tuples"),
        ([["wait", "wait"]], "feature twice"),
        ([["wait"], ["wait"]], "tuple.*twice"),
        ([[name for name in FEATURES if name.endswith("_pips")]], "too large for memory"),
        ([[hand, name] for hand in HANDS for name in list(FEATURES)[:33]], "At most 64"),
    ],
)
def test_bad_layouts_are_refused(tuples, cause):
    with pytest.raises(UserError, match=cause):
        Layout(tuples)
