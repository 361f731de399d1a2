"""The environments, against their libraries' own checks and against `Game`."""

import hashlib
import re
from pathlib import Path

import numpy as np
import pytest

import ntuple
from ntuple import Action, UserError
from ntuple.arena.play import play_games
from ntuple.bots.python_bot import PythonBot
from ntuple.game.rules import Rules
from ntuple.players.builders import RandomPlayer
from ntuple.sources.functions import StoredFunction
from ntuple.sources.seats import SeatKeys

rl = pytest.importorskip("ntuple.rl")
POLICY = """
import zlib
import numpy as np
from ntuple import rl

SHOWN = []

def choose(observation, mask):
    allowed = np.flatnonzero(mask)
    return allowed[zlib.crc32(observation.tobytes()) % len(allowed)]

def decide(seen):
    SHOWN.append((seen, *rl.encode(seen)))
    return rl.decode(seen, choose(*SHOWN[-1][1:]))
"""


@pytest.fixture
def policy():
    return PythonBot(function=StoredFunction(module="policy", function="decide", source=POLICY))


def test_the_checks_of_gymnasium_and_pettingzoo_pass():
    from gymnasium.utils.env_checker import check_env
    from gymnasium.wrappers.vector import RecordEpisodeStatistics
    from pettingzoo.test import api_test, seed_test

    check_env(rl.make(), skip_render_check=True)
    api_test(rl.make_aec(), num_cycles=3000)
    api_test(rl.make_aec("fast", {"players": 3, "turn_cap": 20}, seats=[0, 2]))
    seed_test(rl.make_aec)
    vector = RecordEpisodeStatistics(rl.make_vector(3, "fast"))
    observations, info = vector.reset(seed=0)
    while "episode" not in info:
        observations, *_, info = vector.step(info["action_mask"].argmax(axis=1))
        assert observations in vector.observation_space
    assert info["episode"]["l"].max() > 10


@pytest.mark.parametrize(
    ("keys", "rules"),
    [
        ({"player": "random"}, {}),
        ({"player": "eta"}, {"players": 3, "face_down_discards": True}),
        ({"player": "search", "leaf": "hand", "depth": 1}, {"points_to_win": 6}),
        ({"player": {"kind": "python", "function": "own_bots:by_events"}}, {"turn_cap": 30}),
    ],
)
def test_a_policy_is_shown_the_same_in_a_vector_and_in_a_seat(policy, keys, rules):
    own, seats = policy._decider.__globals__, Rules(**rules).players
    others = {key: value for key, value in keys.items() if key != "player"}
    env = rl.make_vector(3, keys["player"], rules, **others)
    observations, info = env.reset(seed=10)
    shown, rewards = [[], [], []], {}
    while len(rewards) < 3:
        for game in set(range(3)) - set(rewards):
            shown[game].append((observations[game], info["action_mask"][game]))
        actions = list(map(own["choose"], observations, env.action_masks()))
        observations, reward, terminated, truncated, info = env.step(actions)
        assert not info["illegal_action"].any()
        for game in np.flatnonzero(terminated | truncated):
            rewards.setdefault(game, reward[game])
    for game, seed in enumerate((10, 11, 12)):
        players = [SeatKeys(keys).player(Rules(**rules))] * seats
        players[seed % seats] = policy
        own["SHOWN"].clear()
        assert rewards[game] == (play_games(Rules(**rules), players, [seed]).winner == seed % seats)
        for (_, *seated), given in zip(own["SHOWN"], shown[game], strict=True):
            assert all(map(np.array_equal, seated, given))


def columns_of(position, me):
    """Those that are not 0, the slow way."""
    seats, now, offer = position["seats"], position["this_turn"], position["offer"] or {}
    found = {f"robber.{position['robber']}": 1, f"phase.{position['phase']}": 1, "seat": me}
    found |= {f"terrain.{tile}.{name}": 1 for tile, name in enumerate(position["terrain"])}
    found |= {f"token.{tile}": token for tile, token in enumerate(position["tokens"])}
    found |= {f"harbour.{place}.{name}": 1 for place, name in enumerate(position["harbours"])}
    found |= {"turn": min(position["turn"], 255), "offers": now["offers"]}
    for name, cards in {
        "hand": seats[me]["hand"],
        "dev_cards": seats[me]["dev_cards"],
        "bank": position["bank"],
        "bought": now.get("bought", {}),
        "offer_give": offer.get("give", {}),
        "offer_take": offer.get("take", {}),
    }.items():
        found |= {f"{name}.{card}": number for card, number in cards.items()}
    for number, seat in enumerate(seats):
        name = f"seat{(number - me) % len(seats)}"
        found |= {f"building.{name}.{vertex}": 1 for vertex in seat["settlements"]}
        found |= {f"building.{name}.{vertex}": 2 for vertex in seat["cities"]}
        found |= {f"road.{name}.{low}-{high}": 1 for low, high in seat["roads"]}
        found |= {f"{key}.{name}": seat[key] for key in ("knights", "to_discard")}
        found[f"cards.{name}"] = seat.get("cards") or sum(seat.get("hand", {}).values())
        for key in ("mover", "longest_road", "largest_army"):
            found[f"{key}.{name}"] = position[key] == number
    return {name: value for name, value in found.items() if value}


def test_the_columns_are_as_named_and_the_mask_has_every_legal_action(policy):
    play_games(Rules(), [policy] * 4, [2])
    shown = policy._decider.__globals__["SHOWN"][::3]
    named = [columns_of(seen.position, seen.seat) for seen, *_ in shown]
    checked, kinds = {name.split(".")[0] for each in named for name in each}, set()
    for (seen, observation, mask), expected in zip(shown, named, strict=True):
        found = {rl.COLUMNS[column]: observation[column] for column in np.flatnonzero(observation)}
        assert {name: n for name, n in found.items() if name.split(".")[0] in checked} == expected
        allowed = {rl.decode(seen, action) for action in np.flatnonzero(mask)}
        offers = {action for action in allowed if action.kind == "offer"}
        assert allowed - offers <= set(seen.legal_actions)
        for dearer in set(seen.legal_actions) - allowed:
            assert any(
                Action("bank_trade", give=dearer.give[:n], take=dearer.take) in allowed
                for n in (2, 3)
            )
        assert not offers or seen.position["this_turn"]["offers"] < 3
        kinds |= {action.kind for action in allowed}
    assert kinds == {action.kind for action in rl.ACTIONS}
    assert len(set(rl.ACTIONS)) == len(rl.ACTIONS) and len(set(rl.COLUMNS)) == len(rl.COLUMNS)


def test_other_hidden_cards_and_dice_change_no_observation():
    env, compared = rl.make_aec(), 0
    env.reset(seed=4)
    generator, game = np.random.default_rng(0), env._batch.games[0]
    while compared < 100:
        assert not any(env.terminations.values()) and not any(env.truncations.values())
        seen, kept = env.observe(env.agent_selection), game.copy()
        state = game["state"]
        view = ntuple.Game._joined(Rules(), 0, game["board"], state, RandomPlayer())
        other = ntuple.game_from(view.position(view.seat), seed=compared, player="random")._state
        compared += bool((other["hand"] != state["hand"]).any() and other["deck"] != state["deck"])
        game["state"], game["seed"] = other, 99
        assert all(map(np.array_equal, seen.values(), env.observe(env.agent_selection).values()))
        env._batch.games[0] = kept
        env.step(generator.choice(np.flatnonzero(seen["action_mask"])))


def test_seeds_repeat_through_later_games_and_the_turn_cap_truncates():
    courses = []
    for seed in (5, 5, 6):
        env, course = rl.make_vector(2, rules={"turn_cap": 8}), []
        info = env.reset(seed=seed)[1]
        while len(course) < 4:
            observations, rewards, terminated, truncated, info = env.step(
                info["action_mask"].argmax(axis=1)
            )
            assert not (terminated.any() or rewards.any())
            course += [row.tobytes() for row in observations[truncated]]
        courses.append(course)
    assert courses[0] == courses[1] != courses[2] and len(set(courses[0])) == len(courses[0])


def test_only_the_winning_agent_is_rewarded():
    env, generator, rewards = rl.make_aec(rules={"points_to_win": 4}), np.random.default_rng(1), {}
    env.reset(seed=5)
    game = ntuple.new_game(5, {"points_to_win": 4}, player="random")
    for agent in env.agent_iter():
        seen, rewards[agent], terminated, *_ = env.last()
        if terminated:
            env.step(None)
            continue
        assert agent == f"seat_{game.seat}"
        plain = [n for n in np.flatnonzero(seen["action_mask"]) if rl.ACTIONS[n].seat is None]
        plain = [n for n in plain if rl.ACTIONS[n].kind not in ("bank_trade", "offer")]
        game.play(rl.ACTIONS[action := generator.choice(plain)])
        env.step(action)
    assert rewards == {f"seat_{seat}": seat == game.winner for seat in range(4)} and game.over


def test_an_illegal_action_forfeits_the_game_and_other_mistakes_are_refused():
    env, aec = rl.make(), rl.make_aec()
    with pytest.raises(UserError, match="Call reset"):
        env.step(0)
    env.reset(seed=0), aec.reset(seed=0)
    for mistake, cause in [
        (lambda: env.step(len(rl.ACTIONS)), "a number from 0 to"),
        (lambda: env.step(-1), "a number from 0 to"),
        (lambda: env.step(1.5), "a whole number"),
        (lambda: env.step([1, 2]), "a whole number"),
        (lambda: aec.step(0), "does not allow 0"),
        (lambda: aec.reset(seed=-1), "A seed is"),
        (lambda: rl.make_vector(2).reset(seed=[1]), "one for each"),
        (lambda: rl.make_vector(0), "n is 0"),
        (lambda: rl.make(seat=4), "seats 0 to 3"),
        (lambda: rl.make("nobody"), "nobody"),
        (lambda: rl.make(rules={"players": 9}), "rules.players"),
    ]:
        with pytest.raises(UserError, match=cause):
            mistake()
    _, *ending, info = env.step(rl.ACTIONS.index(Action("roll")))
    assert ending == [0, True, False] and info["illegal_action"]
    with pytest.raises(UserError, match="The game is over"):
        env.step(0)


def test_the_example_in_the_docs_runs_and_every_column_is_described():
    page, names = (Path(__file__).parents[2] / "docs" / "bots.md").read_text("utf-8"), {}
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[-1], names)
    assert not names["info"]["illegal_action"].any()
    assert all(f"`{column.split('.')[0]}`" in page for column in rl.COLUMNS)


def test_the_columns_and_the_actions_keep_their_places():
    digest = hashlib.sha256(repr((rl.COLUMNS, rl.ACTIONS)).encode()).hexdigest()
    assert digest[:12] == "7553200bd389", "Policies that users have trained would play nonsense."
