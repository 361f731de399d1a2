"""The entries of the viewer's list: a departure with its two games, or one stored game."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ntuple.belief.export import SEAT_NAMES
from ntuple.game.move_words import MoveWords
from ntuple.game.state import NOBODY, Phase
from ntuple.game.trades import is_proposal
from ntuple.leaves.interface import Leaf
from ntuple.leaves.why.judge import Reason
from ntuple.report.table import Row
from ntuple.report.viewer.packs import ShownGame, pack
from ntuple.report.viewer.viewer import Entry
from ntuple.statistics.pair_table import HALVES

FACETS = {"kind": "Decision", "stage": "Stage", "standing": "Standing"}
_OUTCOMES = {
    (True, False): "only the arm won",
    (False, True): "only the control won",
    (True, True): "both won",
    (False, False): "both lost",
}
_NUMBER = re.compile(r" \(.*\)$")  # of a move's place
_WORDY = re.compile(r"^move the |^build a ")  # a line of the list is short
# Of each leaf's reasons the page lists so many that are worth so much, and adds up the others.
_REASONS, _LEAST_GAIN = 8, 5e-5


class Verdict(NamedTuple):
    """One leaf's, on the arm's move and the control's."""

    leaf: str
    values: Sequence[float]
    reasons: Sequence[Reason]


def seat_names(
    arm_slot: int | None, rotation: int, others: Sequence[str], players: int
) -> list[str]:
    """Who sat where in a game of an evaluation. With no slot for the arm, in a baseline game."""
    slots = ["the arm" if slot == arm_slot else "the control" for slot in range(len(HALVES))]
    slots += ["the control" if other == "baseline" else other for other in others]
    return [slots[(seat - rotation) % players] for seat in range(players)]


def departure_entry(
    row: Row, names: str, games: Sequence[ShownGame], leaf: Leaf, verdicts: Sequence[Verdict]
) -> Entry:
    """`row` is one of the table of departures, and `names` says which games it stands for."""
    change, opening = row["arm_value"] - row["control_value"], row["stage"] == "opening"
    outcome = _OUTCOMES[row["arm_won"], row["control_won"]]
    when = "opening" if opening else f"turn {row['turn']}"
    moves = [_NUMBER.sub("", row[f"{side}_move"]) for side in ("arm", "control")]
    return Entry(
        number=row["seed"],
        title=f"Seed {row['seed']}, {SEAT_NAMES[row['seat']]}, {when}",
        about=f"{', '.join(dict.fromkeys(row[key] for key in FACETS))}; {names}",
        note=outcome,
        lines=[_WORDY.sub("", move) for move in moves],
        moves=moves,
        facets={**{label: row[key] for key, label in FACETS.items()}, "Outcome": outcome},
        orders={
            "Value change": round(change, 4),
            "Turn": row["turn"] - opening,
            "Gain": round(row["gain"], 3),
        },
        pack=_pair_pack(games, row["shared_moves"], row["arm_seat"], leaf, verdicts),
    )


def pair_entry(title: str, games: Sequence[ShownGame], arm_seat: int, leaf: Leaf | None) -> Entry:
    """Of an arm's game and its control's, which differ. No leaf has judged the departure."""
    moves = zip(*(each.game.moves for each in games), strict=False)
    shared = next(index for index, (own, usual) in enumerate(moves) if own != usual)
    packed = _pair_pack(games, shared, arm_seat, leaf)
    return Entry(
        number=0,
        title=title,
        about="",
        note="",
        lines=[],
        moves=[],
        facets={},
        orders={},
        pack=packed,
    )


def _pair_pack(
    games: Sequence[ShownGame],
    shared: int,
    arm_seat: int,
    leaf: Leaf | None,
    verdicts: Sequence[Verdict] = (),
) -> str:
    """Of an arm's game and its control's, which have so many moves in common."""
    seat = int(games[0].game.states["actor"][shared])
    departure = {"at": shared, "seat": seat, "armSeat": arm_seat}
    return pack(games, leaf, [seat], {**departure, "verdicts": [*map(_verdict, verdicts)]})


def game_entry(title: str, shown: ShownGame, leaf: Leaf | None, number: int = 0) -> Entry:
    end, players = shown.game.states[-1], shown.players
    result = "turn cap" if end["phase"] == Phase.OVER else "record ends early"
    facets = {"Winning seat": "nobody", "Winner": "nobody"}
    if (winner := int(end["winner"])) != NOBODY:
        result = f"{SEAT_NAMES[winner]} won" + f" ({players[winner]})" * bool(players[winner])
        facets = {"Winning seat": SEAT_NAMES[winner], "Winner": players[winner] or "unnamed"}
    words = MoveWords(shown.game.board, SEAT_NAMES)
    made = [move for move in np.unique(shown.game.moves).tolist() if not is_proposal(move)]
    return Entry(
        number=number,
        title=title,
        about=f"{result}, {end['turn']} turns",
        note=f"{result}, {end['turn']} turns",
        lines=[],
        moves=sorted({*map(words, made)}),
        facets=facets,
        orders={"Turns": int(end["turn"])},
        pack=pack([shown], leaf, range(len(players)) if shown.witness is None else [shown.witness]),
    )


def _verdict(verdict: Verdict) -> dict[str, Any]:
    listed = [each for each in verdict.reasons[:_REASONS] if abs(each.gain) >= _LEAST_GAIN]
    reasons = [vars(each) | {"gain": round(each.gain, 5)} for each in listed]
    values = [round(value, 5) for value in verdict.values]
    return {"leaf": verdict.leaf, "values": values, "reasons": reasons}
