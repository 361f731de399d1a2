from dataclasses import dataclass, replace

import pytest

import ntuple
from ntuple import UserError
from ntuple.configs.composition import compose
from ntuple.configs.outline import options
from ntuple.configs.schema import parse
from ntuple.defaults import shipped_config
from ntuple.leaves.file import shipped_leaf
from ntuple.players.builders import Builder, RandomPlayer
from ntuple.players.interface import Player
from ntuple.players.kinds import KINDS
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings
from ntuple.stages.evaluation.comparison import Comparison, EvaluateConfig
from ntuple.stages.framework.command import split
from ntuple.store.store import Store

V1 = SearchSettings(**shipped_config("search", "v1"), depth=2)
MINE = "leaf: hand\ndepth: 1\nsearch: {worlds: 3, roads: 2}\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mine" / "player").mkdir(parents=True)
    (tmp_path / "mine" / "player" / "mine.yaml").write_text(MINE)
    return tmp_path / "mine"


@pytest.fixture
def compared(folder):
    def comparison(line):
        values = compose("evaluate", line.split(), folder)
        return Comparison(split(EvaluateConfig, values)[0], Store(str(folder)))

    return comparison


def facts(player):
    return player.leaf.kind, player.depth, player.settings.worlds, player.settings.roads


def test_selfplay_of_v1_gives_the_games_of_the_first_release(cli, store):
    keys = ("player=v1", "depth=1", "games=200", "seed=1", "workers=1", f"store={store}")
    assert cli.json("selfplay", *keys)["sha256"].startswith("c0878d6ce5e4")


def test_selfplay_takes_its_player_from_what_is_given(store):
    def stored(**keys):
        run = ntuple.selfplay(games=1, store=store, quiet=True, **keys).run
        return run, Store(str(store)).config(Store(str(store)).find(run))

    assert stored()[1]["player"] is None
    run, config = stored(leaf="default")
    assert (config["depth"], config["search"]["explore"]) == (1, 0.05)
    assert config["leaf"] == f"default@{shipped_leaf('default').sha256[:12]}"
    assert stored(player="search")[0] == run
    assert stored(player="v1")[1]["depth"] == 2


def test_typed_keys_override_the_file_and_reach_an_unnamed_control(compared):
    assert facts(compared("player=mine").pairing.arm) == ("hand", 1, 3, 2)
    pairing = compared("player=mine leaf=v1 depth=2 search.worlds=8 control_depth=1").pairing
    assert facts(pairing.arm) == ("tables", 2, 8, 2)
    assert facts(pairing.control) == ("tables", 1, 8, 2)


def test_a_named_control_takes_only_a_typed_depth_and_its_own_keys(compared):
    for line, depth in [("", 2), ("depth=1", 1), ("depth=1 control_depth=2", 2)]:
        keys = f"player=mine leaf=neural search.worlds=8 control_player=v1 {line}"
        expected = Search(shipped_leaf("v1"), replace(V1, depth=depth))
        assert compared(keys).pairing.control.identity() == expected.identity()
    own = "control_player=mine control_leaf=v1 control_player.search.roads=5"
    assert facts(compared(own).pairing.control) == ("tables", 1, 3, 5)


def test_a_mirror_seats_the_arm_against_three_of_the_control(compared):
    seated = compared("leaf=hand control_player=v1 lineup=mirror").pairing.seated(0, 0)
    v1 = Search(shipped_leaf("v1"), V1).identity()
    assert [player.identity() == v1 for player in seated] == [False, True, True, True]


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ("search.worlds=8 control_player=search", "worlds 8 vs 4"),
        ("player=eta control_player=fast", "eta vs fast"),
        ("player=mine control_player=random arm=need", "need, hand at depth 1 vs random"),
        ("player=eta control_player=mine control_leaf=neural", "eta vs neural at depth 1"),
    ],
)
def test_a_comparison_is_labelled_and_found_again_from_its_stored_config(compared, line, label):
    comparison = compared(line)
    stored = comparison.config.model_dump(mode="json")
    again = Comparison(parse(EvaluateConfig, stored), Store("nowhere"))
    assert (comparison.label, again.setup) == (label, comparison.setup)
    assert again.config.model_dump(mode="json") == stored


def test_every_shipped_player_is_another(compared):
    names = set(options("player")) - {"search"}  # which is the control
    assert len({compared(f"player={name}").setup["arm"] for name in names}) == len(names)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("kind: oracle", "oracle.*Choose from: search"),
        ("laef: hand", "laef"),
        ("search: {wrlds: 2}", "search.wrlds"),
        ("search: {depth: 1}", "beside search"),
        ("depth: 3", "player.depth=3"),
        ("kind: builder\nname: [eta]", "player.name"),
    ],
)
def test_a_bad_player_file_is_refused(compared, folder, text, cause):
    (folder / "player" / "bad.yaml").write_text(text)
    with pytest.raises(UserError, match=cause):
        compared("player=bad")


@dataclass(frozen=True)
class Toy(Player):
    """Builds sensibly in the first few seats, and plays at random in the others."""

    sensible_seats: int

    def install(self, agent):
        sensible = agent["seat"] < self.sensible_seats
        return (Builder("eta") if sensible else RandomPlayer()).install(agent)


def test_a_new_kind_takes_a_class_a_line_and_a_file(folder, store, monkeypatch):
    monkeypatch.setitem(KINDS, "toy", Toy)
    (folder / "player" / "toy.yaml").write_text("kind: toy\nsensible_seats: 4\n")
    keys = {"config_dir": folder, "store": store, "quiet": True, "workers": 1}
    toy, eta = (ntuple.selfplay(player=name, games=3, **keys) for name in ("toy", "eta"))
    assert (toy.sha256, toy.reused, eta.reused) == (eta.sha256, False, False)

    result = ntuple.evaluate(player="eta", control_player="toy", lineup="mirror", seeds=0, **keys)
    assert (result.label, result.changed_games) == ("eta vs toy", 0)
    (folder / "player" / "toy.yaml").write_text("kind: toy\nsensible_seats: 0\n")
    result = ntuple.evaluate(player="eta", control_player="toy", lineup="mirror", seeds=0, **keys)
    assert result.raw_effect.mean > 0.5
    assert ntuple.resume(result.run, store=store, quiet=True).effect == result.effect
    game = ntuple.new_game(player="toy", config_dir=folder)
    assert game.suggest() in game.legal_actions()
