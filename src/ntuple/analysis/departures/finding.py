"""From some changed games of an evaluation to their departures, on one thread."""

import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from ntuple.analysis.departures.situations import situation
from ntuple.analysis.position import position_of
from ntuple.arena.departures import Departure, PlaysOtherwise, Rerun, find_departure
from ntuple.arena.hindsight import Hindsight
from ntuple.arena.pairs import Pairing
from ntuple.belief.export import SEAT_NAMES
from ntuple.game.move_words import MoveWords
from ntuple.game.records import Games
from ntuple.game.state import NOBODY
from ntuple.leaves.interface import Leaf
from ntuple.leaves.why.judge import Judge
from ntuple.report.viewer.entries import Verdict, departure_entry, seat_names
from ntuple.report.viewer.packs import ShownGame
from ntuple.report.viewer.viewer import Entry
from ntuple.statistics.pair_table import HALVES, NO_WINNER

Row = dict[str, Any]


@dataclass(frozen=True)
class Inquiry:
    pairing: Pairing
    others: tuple[str, ...]  # the names of the lineup's players
    # The leaf that values both moves, and then the arm's, if that is another. Each has a name.
    leaves: tuple[tuple[str, Leaf], ...]

    def seatings(self) -> dict[tuple[str, int], int]:
        """A number by half and rotation. With the same number, a seed gives the very same games."""
        numbers: dict[tuple[str, ...], int] = {}

        def number(slot: int, rotation: int) -> int:
            both = self.pairing.seated(slot, rotation) + self.pairing.seated(None, rotation)
            return numbers.setdefault(tuple(each.identity() for each in both), len(numbers))

        rotations = range(self.pairing.rules.players)
        return {(half, r): number(slot, r) for slot, half in enumerate(HALVES) for r in rotations}


@dataclass(frozen=True)
class ChangedGames:
    rows: list[Row]  # of the table of games, each with its `seating`, and `shown` on the page
    baseline: Games  # of their seeds, by seed and then rotation


def find_departures(inquiry: Inquiry, changed: ChangedGames) -> tuple[list[Row], list[Entry]]:
    """A row for each game, and an entry for each distinct one that is shown."""
    finder, rows, entries = _Finder(inquiry), [], []
    alike = defaultdict(list)
    for game in changed.rows:
        alike[game["seed"], game["seating"]].append(game)
    for games in alike.values():
        index = changed.baseline.seed.tolist().index(games[0]["seed"]) + games[0]["rotation"]
        own, entry = finder.explain(games, changed.baseline.take([index]))
        rows += own
        entries += [entry] if entry else []
    return sorted(rows, key=lambda row: (row["seed"], row["half"], row["rotation"])), entries


class _Finder:
    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry, self._rules = inquiry, inquiry.pairing.rules
        self._judges = [(name, Judge(leaf)) for name, leaf in inquiry.leaves]
        self._reruns: dict[tuple[int | None, int], Rerun] = {}

    def explain(self, games: list[Row], baseline: Games) -> tuple[list[Row], Entry | None]:
        """`games` are all the very same."""
        game = games[0]
        slot, rotation = HALVES.index(game["half"]), game["rotation"]
        arm, controls = self._rerun(slot, rotation), Hindsight.of(baseline, 0)
        found = find_departure(arm, self._rerun(None, rotation), baseline, game["changed_turn"])
        board, seat = controls.board, int(found.state["actor"])
        values = [[judge.value(board, seat, e) for e in found.endings] for _, judge in self._judges]
        decision = self._decision(game, found, controls, values)
        rows = [decision | self._results(each) for each in games]
        if not game["shown"]:
            return rows, None

        played = arm.played_out()
        if (played.winner[0], played.turns[0]) != (rows[0]["arm_winner"], rows[0]["arm_turns"]):
            raise PlaysOtherwise(game["seed"])
        verdicts = [
            Verdict(name, own, judge.reasons(board, seat, *found.endings))
            for (name, judge), own in zip(self._judges, values, strict=True)
        ]
        shown = [
            ShownGame(each, seat_names(at, rotation, self._inquiry.others, self._rules.players))
            for each, at in ((Hindsight.of(played, 0), slot), (controls, None))
        ]
        names = " and ".join("half {half}, rotation {rotation}".format_map(each) for each in games)
        return rows, departure_entry(rows[0], names, shown, self._inquiry.leaves[0][1], verdicts)

    def _decision(
        self, game: Row, found: Departure, controls: Hindsight, values: list[list[float]]
    ) -> Row:
        words = MoveWords(controls.board, SEAT_NAMES)
        moves = [words(move, numbered=True) for move in found.moves]
        position = position_of(self._rules, game["seed"], controls.board, found.state)
        return {
            "turn": game["changed_turn"],
            "shared_moves": found.shared,
            "seat": int(found.state["actor"]),
            **situation(self._rules, found.state, found.moves),
            **_by_side(move=moves, value=values[0], value_by_arm=values[-1]),
            "position": json.dumps(position, separators=(",", ":")),
        }

    def _results(self, game: Row) -> Row:
        def seat_of(slot: int) -> int:
            return NOBODY if slot == NO_WINNER else (slot + game["rotation"]) % self._rules.players

        slot = HALVES.index(game["half"])
        winners = [game["winner_slot"], game["baseline_winner_slot"]]
        won, turns = [each == slot for each in winners], [game["turns"], game["baseline_turns"]]
        return {
            **{name: game[name] for name in ("seed", "half", "rotation")},
            "arm_seat": seat_of(slot),
            **_by_side(won=won, winner=[*map(seat_of, winners)], turns=turns),
            "gain": won[0] - won[1] - game[f"luck_{slot}"],
        }

    def _rerun(self, arm_slot: int | None, rotation: int) -> Rerun:
        if (arm_slot, rotation) not in self._reruns:
            players = self._inquiry.pairing.seated(arm_slot, rotation)
            self._reruns[arm_slot, rotation] = Rerun(self._rules, players)
        return self._reruns[arm_slot, rotation]


def _by_side(**pairs: list[Any]) -> Row:
    return {
        f"{side}_{name}": value
        for name, both in pairs.items()
        for side, value in zip(("arm", "control"), both, strict=True)
    }
