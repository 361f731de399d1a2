import pandas as pd

from ntuple.arena.play import play_games
from ntuple.game.cards import unpack
from ntuple.game.geometry import EDGES, HEXES, VERTEX_SLOTS, VERTICES
from ntuple.game.rules import Rules
from ntuple.leaves.board_columns import BOARD_COLUMNS, BOARD_GRAPH, read_board
from ntuple.players.builders import Builder
from ntuple.training.episodes import replay_episodes


def test_the_columns_are_the_board_as_each_seat_sees_it():
    (episodes,) = replay_episodes(play_games(Rules(players=3), [Builder("eta")] * 3, [5]))
    rows = read_board(episodes.positions)
    assert rows[:, 0, 0].tolist() == list(range(len(rows)))
    board, state = episodes.positions.boards[0], episodes.positions.states[-1]
    assert state["cities"].any()
    for seat in range(3):
        row = pd.Series(rows[-1, seat], BOARD_COLUMNS)
        in_order = [(seat + place) % 3 for place in range(3)]

        def owner(masks, bit, in_order=in_order):
            return sum(n * (int(masks[each]) >> bit & 1) for n, each in enumerate(in_order, 1))

        for vertex in VERTICES:
            small, large = (owner(state[kind], vertex) for kind in ("settlements", "cities"))
            assert row[f"vertex_{vertex}_owner"] == small + large
            assert row[f"vertex_{vertex}_building"] == bool(small) + 2 * bool(large)
        for edge in EDGES:
            way, bit = divmod(edge, VERTEX_SLOTS)
            assert row[f"edge_{edge}_owner"] == owner(state["roads"][:, way], bit)
        assert (row["seat"], row["turn"], row["robber"]) == (seat, state["turn"], state["robber"])
        assert row["rival_2_cards"] == sum(unpack(state["hand"][in_order[2]]))
        assert row["rival_1_dev_cards"] == sum(unpack(state["dev"][in_order[1]]))
        assert row["rival_3_cards"] == 0
        assert [row[f"hex_{tile}_token"] for tile in range(HEXES)] == board["token"].tolist()

        # The graph and the columns are enough to work out what the engine keeps apart.
        pips, rates = [0] * 6, [4] * 5
        for name, corners in BOARD_GRAPH["hexes"].items():
            own = (v for v in corners if row[f"vertex_{v}_owner"] == 1)
            stake = sum(row[f"vertex_{v}_building"] for v in own)
            pips[row[f"{name}_terrain"]] += stake * (6 - abs(7 - row[f"{name}_token"]))
        for name, ends in BOARD_GRAPH["harbours"].items():
            if any(row[f"vertex_{v}_owner"] == 1 for v in ends):
                kind = row[name]
                rates = [
                    min(r, 3 if kind == 5 else 2 if kind == k else 4) for k, r in enumerate(rates)
                ]
        assert pips[:5] == list(unpack(state["pips"][seat]))
        assert rates == list(unpack(state["rates"][seat]))
