"""Evaluations and studies as the tables of a report.

Rows have the fields of their JSON, and also `leaf` (a name for people), `others` (the lineup's
players) and `luck_subtracted`.
"""

from collections.abc import Sequence
from dataclasses import replace

from ntuple.report.comparisons import DIAGNOSTICS, caveats
from ntuple.report.table import CONTRAST, INTERVAL, Column, Row, Table
from ntuple.statistics.estimates import FEW_SEEDS

HOLM_P = Column("p_holm", "Holm p", "{:.3f}", least=0.001)
_SIGNED = "{:+.3f}"
_ARM, _LINEUP = Column("arm", "Arm"), Column("lineup", "Lineup")
_ROBBER = {
    "robber_moves": "Robber moves",
    "on_leaders_best_hex": "On the leader's best hex",
    "leader_robbed": "Robbing the leader",
    "cards_lost": "Own cards lost",
    "cards_denied": "Cards denied to rivals",
}
_WINNERS = {
    "won_by_self": "This seat",
    "won_by_leader": "Leading rival",
    "won_by_runner_up": "Second rival",
    "won_by_last": "Third rival",
    "avoidable_rival_wins": "Avoidable rival wins",
}
_BESIDE = "The arm's seat, with the same seat in the baseline games in brackets."


def result_tables(rows: Sequence[Row]) -> list[Table]:
    flat = [
        {
            **row,
            **row["diagnostics"],
            "arm": row["label"],
            "changed_share": row["changed_games"] / row["games"],
        }
        for row in rows
    ]
    several = len({row["leaf"] for row in rows}) > 1
    names = [_ARM, _LINEUP, *[Column("leaf", "Leaf")] * several]

    def table(name: str, title: str, columns: Sequence[Column], note: str) -> Table:
        return Table(name, title, [*names, *columns], flat, note)

    judged = "verdict" in rows[0]
    verdict = [
        HOLM_P,
        Column("verdict", "Verdict"),
        Column("nominal", "Nominal"),
    ]
    return [
        table(
            "results",
            "Effects and verdicts" if judged else "Effects, adjusted and plain",
            [
                *_estimates(effect="Effect", raw_effect="Plain effect"),
                Column("games", "Games", "{:,}"),
                replace(HOLM_P, key="p_value", heading="p"),
                *verdict * judged,
            ],
            "Wins per game, with 95% intervals over seeds. Each interval is for one arm alone."
            + " Holm p corrects for all arms of the same lineup and leaf." * judged,
        ),
        table(
            "gains",
            "Own gain and seating",
            _estimates(
                own_gain="Own gain", raw_own_gain="Plain own gain", seating="Seating", luck="Luck"
            ),
            "Own gain is what the change adds to its own player's win rate; the effect also counts "
            "the control's loss. Seating is what the earlier of the two slots gains, whoever sits "
            "there. Luck is what was subtracted from the plain effect, and its true mean is 0.",
        ),
        table(
            "changes",
            "What the arm changed, and at what cost",
            [
                Column("seeds", "Seeds"),
                Column("changed_share", "Games changed", "{:.1%}"),
                Column("decisive_seeds", "Decisive seeds", "{:,}"),
                Column("capped", "Games capped", "{:,}"),
                Column("cost_ratio", "Leaf cost", "{:.2f}x"),
                Column("time_ratio", "Time", "{:.2f}x"),
            ],
            "A game is changed if the arm made any move otherwise, and a seed is decisive if its "
            "plain effect is not 0. Leaf evaluations and CPU time are against the control's, on "
            "the same positions.",
        ),
        table(
            "robber",
            "The robber",
            _contrasts(_ROBBER),
            f"{_BESIDE} Moves and cards are for one game, and shares are of the seat's robber "
            "moves. The leader is the rival with the most public points.",
        ),
        table(
            "winners",
            "Who won the changed games",
            _contrasts(_WINNERS),
            f"{_BESIDE} Rivals are ranked by public points just before the first changed move. "
            "Avoidable wins are a share of all games: in hindsight, the seat's last robber move "
            "passed over a hex that the win needed.",
        ),
    ]


def page_caveats(rows: Sequence[Row]) -> list[str]:
    """As in a terminal, but the rare arms share one sentence."""
    several, notes, rare = len({row["leaf"] for row in rows}) > 1, [], []
    for row in rows:
        lineup = row["lineup"] + f" under {row['leaf']}" * several
        notes += caveats([{**row, "lineup": lineup, "rare": False}])
        rare += [f"{row['label']} in {lineup} ({row['decisive_seeds']})"] * row["rare"]
    if rare:
        notes.append(
            f"Intervals are widened where the arm changed the result of fewer than {FEW_SEEDS} "
            f"seeds: {', '.join(rare)}."
        )
    if not all(row["luck_subtracted"] for row in rows):
        notes.append("No luck was subtracted, so the effect and own gain are the plain ones.")
    return notes


def agreement_table(agreement: Sequence[Row], leaves: Sequence[str]) -> Table:
    """`leaves` are the keys of each row's `verdicts`."""
    columns = [Column(f"verdict under {leaf}", leaf) for leaf in leaves]
    rows = [
        {
            **row,
            **{column.key: row["verdicts"].get(column.heading, "not played") for column in columns},
        }
        for row in agreement
    ]
    holds = Column("holds", "Holds under each")
    return Table("agreement", "Agreement across leaves", [_ARM, _LINEUP, *columns, holds], rows)


def _estimates(**headings: str) -> list[Column]:
    return [Column(key, heading, _SIGNED, INTERVAL) for key, heading in headings.items()]


def _contrasts(headings: dict[str, str]) -> list[Column]:
    return [Column(key, text, DIAGNOSTICS[key][1], CONTRAST) for key, text in headings.items()]
