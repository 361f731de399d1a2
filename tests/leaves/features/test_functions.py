"""Features that are functions of a view, against the measures that the shipped ones read."""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import own_features
import pytest
from nets import Scorer, random_net
from positions import redealt

from ntuple.arena.play import play_games
from ntuple.compiler.user_function import UserFunction
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.leaves.amounts import AmountReader
from ntuple.leaves.evaluator import UNIT, prepare, score_hand
from ntuple.leaves.features.catalogue import FEATURES
from ntuple.leaves.features.feature import FunctionFeature
from ntuple.leaves.file import load_leaf, save_leaf, shipped_leaf
from ntuple.leaves.net.inputs import inputs_in
from ntuple.leaves.net.leaf import NetLeaf
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.reader import IndexReader
from ntuple.players.builders import Builder
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings
from ntuple.training.episodes import replay_episodes
from ntuple.training.tables.td import Trainer

SOURCE = Path(own_features.__file__).read_text()
COPIED = [name for name in vars(own_features) if name in FEATURES]
RULES = Rules(trading=False)


def copy_of(name):
    return FunctionFeature(name, FEATURES[name].edges, UserFunction("copies", name, SOURCE))


def feature(body, name="mine", edges=(0,)):
    source = f"def mine(view):\n    return {body}\n"
    return FunctionFeature(name, edges, UserFunction("ideas", "mine", source))


def with_copies(tables, names):
    return replace(tables, layout=replace(tables.layout, own=[copy_of(name) for name in names]))


@pytest.fixture(scope="module")
def positions():
    (episodes,) = replay_episodes(play_games(RULES, [Builder("eta")] * 4, range(6)))
    return episodes.positions


def test_the_view_is_rich_enough_to_write_the_shipped_features(positions):
    shipped = AmountReader(COPIED)(positions)
    copies = AmountReader(COPIED, [copy_of(name) for name in COPIED])(positions)
    for place, name in enumerate(COPIED):
        assert np.array_equal(copies[..., place], shipped[..., place]), name
        assert shipped[..., place].std() > 0, name


def test_the_rest_of_the_view_tells_public_facts_alone(positions):
    asked = (
        "view.trading + 2 * view.discard_limit + 100 * view.played(0) + 10**4 * view.roads(2)"
        " + 10**6 * (view.largest_army + 1) + 10**7 * len(view.tiles(24)) + 10**8 * view.cards(2)"
    )
    read, states = AmountReader(["mine"], [feature(asked)]), positions.states
    known = 14 + 100 * (states["played"] & 255) + 10**4 * states["road_count"][:, 2].astype(int)
    known += 10**6 * (states["army_holder"].astype(int) + 1) + 3 * 10**7
    known += 10**8 * states["hand"][:, 2, None].copy().view(np.uint8).sum(axis=1, dtype=int)
    assert np.array_equal(read(positions)[:, 0, 0], known)

    read = AmountReader([*COPIED, "mine"], [*map(copy_of, COPIED), feature(asked)])
    others = states.copy()
    for index, state in enumerate(states.view(np.recarray)):
        others[index] = redealt(state, 0, index)
    before, after = read(positions), read(positions._replace(states=others))
    assert np.array_equal(before[:, 0], after[:, 0]) and not np.array_equal(before, after)


def test_copies_play_the_games_of_the_originals_and_train_the_same_tables(positions):
    tables, names = shipped_leaf("v1"), ["points", "site_1", "city_need", "cards"]
    copied = with_copies(tables, names)
    assert [each.of_hand for each in copied.own_features] == [True, True, False, False]
    assert np.array_equal(*(IndexReader(each.layout)(positions) for each in (tables, copied)))

    net = shipped_leaf("v1_neural")
    net_copied = NetLeaf(copied, net.net, [copy_of(name) for name in ("points", "site_1")])
    of_hand_alone = with_copies(tables, ["city_need"])
    assert of_hand_alone.hand_words == tables.hand_words and not copied.hand_words
    for pair in ((tables, copied), (tables, of_hand_alone), (net, net_copied)):
        first, second = (
            play_games(Rules(), [Search(leaf, SearchSettings(depth=1))] * 4, range(2))
            for leaf in (pair[0], pickle.loads(pickle.dumps(pair[1])))
        )
        assert np.array_equal(first.moves, second.moves)


def test_a_net_reads_in_play_the_amounts_that_are_written_down(positions):
    own = [copy_of("city_need"), feature("2000 - 150 * view.turn")]
    leaf = random_net(RULES, ["own", "lead"], widths=[8], own=own)
    amounts = AmountReader(leaf.net.inputs, own)(positions)
    assert amounts.max() == 2000 and amounts.min() < -2000
    ((matrix, bias),) = leaf.net.layers
    known = np.maximum(amounts.clip(-1000, 1000) @ matrix + bias, 0) @ leaf.net.output
    known += leaf.net.tables_share * leaf.tables.scores(positions) / UNIT
    assert leaf.scores(positions) / UNIT == pytest.approx(known, abs=0.005)


def test_a_view_holds_its_own_position_for_a_later_hand(positions):
    own = [feature("view.turn + view.hand(4)")]
    leaf, states = random_net(RULES, ["own"], own=own), positions.states.view(np.recarray)
    score, board, state = Scorer(leaf), positions.boards[0], states[20:21].copy()
    known, view = score(board, states[20], 1), score._view.copy()
    prepare(score.evaluator, board, state[0], 1, view)
    state[0] = states[30]
    assert score(board, state[0], 1) != known
    assert score_hand(score.evaluator, view, states[20]["hand"][1]) / UNIT == known


def test_a_file_holds_the_text_and_its_checksum_covers_it(tmp_path):
    tables = with_copies(shipped_leaf("v1"), ["points"])
    leaf = replace(random_net(RULES, ["own"], own=[feature("view.turn")]), tables=tables)
    save_leaf(leaf, path := tmp_path / "leaf.safetensors", {})
    assert [part.own_features for part in load_leaf(path).parts()] == [
        (feature("view.turn"),),
        (copy_of("points"),),
    ]
    whole = path.read_bytes()
    for text, edited in ((b"return view.turn", b"return view.deck"), (b"EVEN = 8", b"EVEN = 9")):
        path.write_bytes(whole.replace(text, edited))
        with pytest.raises(UserError, match="checksum"):
            load_leaf(path)


def test_a_table_whose_feature_was_edited_starts_blank():
    def layout(*arguments, **keys):
        return Layout([["points"], ["mine"]], own=[feature(*arguments, **keys)])

    init = replace(Trainer(layout("view.turn"), RULES).leaf(), weights=np.ones(13, np.int16))
    for new, kept in (
        (layout("view.turn  # a comment"), 13),
        (layout("view.deck"), 11),
        (layout("view.turn", edges=(5,)), 11),
    ):
        assert Trainer(new, RULES, init).leaf().weights.sum() == kept


def test_a_shipped_function_joins_no_released_group_of_inputs(positions):
    released = ["measures", "hand", "board", "rivals", "own"]
    assert inputs_in(released) == shipped_leaf("v1_neural").net.inputs
    points = np.sort(positions.states["points"][:, 1:])
    lead = positions.states["points"][:, 0] - points[:, -1]
    assert np.array_equal(AmountReader(["lead"])(positions)[:, 0, 0], lead)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("view.hands", "line 2: Unknown attribute 'hands'"),
        ("view.points(1, 2)", "wrong arguments"),
        ("view.turn / 2", "returns float64.* whole number"),
        ("len([view.turn])", "Cannot compile"),
        ("view.me // (view.turn - 9)", "divided by zero"),
        ("view.points(view.me + 1)", "a seat that is not at the table"),
        ("(1, 2)[view.me]", "past the end"),
        ("0 if view.turn < 9 else 1 + mine(view)", "does not end: mine is called more than"),
    ],
)
def test_a_faulty_feature_is_named_in_one_line(positions, body, cause):
    with pytest.raises(UserError, match=cause) as refusal:
        AmountReader(["mine"], [feature(body)])(positions)
    assert "ideas:mine" in str(refusal.value) and "\n" not in str(refusal.value)


def test_buckets_have_labels_and_edges_are_checked():
    assert feature("0", edges=(-3, 0, 1, 4)).labels() == ["<-3", "-3 to -1", "0", "1-3", "4+"]
    for edges in ((1, 1), (2, 1), (0.5,), tuple(range(64))):
        with pytest.raises(UserError, match="edges of the feature mine"):
            feature("0", edges=edges)
    with pytest.raises(UserError, match="needs `edges`"):
        Layout([["mine"]], own=[feature("0", edges=())])
