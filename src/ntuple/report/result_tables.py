"""The tables of evaluations and studies, for a page, a file or a terminal.

Rows have the fields of their JSON. On a page they also have `leaf` (a name for people), `others`
(the lineup's players) and `luck_subtracted`.
"""

from collections.abc import Iterator, Mapping, Sequence

from ntuple.report.table import INTERVAL, SIGNED, Column, Row, Table
from ntuple.statistics.samples import FEW_SEEDS

ARM, LINEUP, _LEAF = Column("arm", "Arm"), Column("lineup", "Lineup"), Column("leaf", "Leaf")
COLUMNS = {
    column.key: column
    for column in (
        Column("effect", "Effect", SIGNED, INTERVAL),
        Column("raw_effect", "Plain effect", SIGNED, INTERVAL),
        Column("own_gain", "Own gain", SIGNED, INTERVAL),
        Column("raw_own_gain", "Plain own gain", SIGNED, INTERVAL),
        Column("seating", "Seating", SIGNED, INTERVAL),
        Column("luck", "Luck", SIGNED, INTERVAL),
        Column("games", "Games", "{:,}"),
        Column("p_value", "p", "{:.3f}", least=0.001),
        Column("p_holm", "Holm p", "{:.3f}", least=0.001),
        Column("verdict", "Verdict"),
        Column("nominal", "Nominal"),
        Column("seeds", "Seeds"),
        Column("changed_share", "Games changed", "{:.1%}"),
        Column("decisive_seeds", "Decisive seeds", "{:,}"),
        Column("capped", "Games capped", "{:,}"),
        Column("cost_ratio", "Leaf cost", "{:.2f}x"),
        Column("time_ratio", "Time", "{:.2f}x"),
        Column("run", "Run"),
    )
}
_BOTH = ("arm", "baseline")
_ROBBER, _WINNERS = "The robber", "Who won the changed games"
DIAGNOSTICS = {
    _ROBBER: [
        Column("robber_moves", "Moves per game", "{:.2f}", _BOTH),
        Column("on_leaders_best_hex", "Moves to the leader's best hex", "{:.1%}", _BOTH),
        Column("leader_robbed", "Moves that rob the leader", "{:.1%}", _BOTH),
        Column("cards_lost", "Own cards lost per game", "{:.2f}", _BOTH),
        Column("cards_denied", "Cards denied to rivals per game", "{:.2f}", _BOTH),
    ],
    _WINNERS: [
        Column("won_by_self", "This seat", "{:.1%}", _BOTH),
        Column("won_by_leader", "Leading rival", "{:.1%}", _BOTH),
        Column("won_by_runner_up", "Second rival", "{:.1%}", _BOTH),
        Column("won_by_last", "Third rival", "{:.1%}", _BOTH),
        Column("avoidable_rival_wins", "Avoidable rival wins, of all games", "{:.1%}", _BOTH),
    ],
}
_BESIDE = "The arm's seat, with the same seat in the baseline games in brackets."


def flat(row: Row) -> Row:
    """With a cell for each column."""
    changed = row["changed_games"] / row["games"]
    return {**row, **row["diagnostics"], "arm": row["label"], "changed_share": changed}


def rule_in_words(corrected: bool) -> str:
    """Of a study."""
    if corrected:
        return (
            "The verdicts adopt and harmful hold after correction for all the study's arms, "
            "lineups, leaves and stages: they need a Holm p below 0.05."
        )
    return (
        "This protocol keeps its own rule: a verdict goes by each interval alone, with no "
        "correction for the arms tried. Holm p is for one lineup and leaf, and decides nothing."
    )


def result_tables(rows: Sequence[Row], rule: str = "") -> list[Table]:
    """`rule` is that of a study's verdicts, in words."""
    several = len({row["leaf"] for row in rows}) > 1
    names = [ARM, LINEUP, *[_LEAF] * several]

    def table(name: str, title: str, columns: Sequence[Column], note: str) -> Table:
        return Table(name, title, [*names, *columns], [*map(flat, rows)], note)

    judged = bool(rule)
    last = "p_holm verdict nominal" if judged else "run"  # a study's row pools several runs
    return [
        table(
            "results",
            "Effects and verdicts" if judged else "Effects, adjusted and plain",
            _columns(f"effect raw_effect games p_value {last}"),
            "Wins per game, with 95% intervals over seeds. Each interval is for one arm alone."
            + f" {rule}" * judged,
        ),
        table(
            "gains",
            "Own gain and seating",
            _columns("own_gain raw_own_gain seating luck"),
            "Own gain is what the change adds to its own player's win rate; the effect also counts "
            "the control's loss. Seating is what the earlier of the two slots gains, whoever sits "
            "there. Luck is what was subtracted from the plain effect, and its true mean is 0.",
        ),
        table(
            "changes",
            "What the arm changed, and at what cost",
            _columns("seeds changed_share decisive_seeds capped cost_ratio time_ratio"),
            "A game is changed if the arm made any move otherwise, and a seed is decisive if its "
            "plain effect is not 0. Leaf evaluations and CPU time are against the control's, on "
            "the same positions.",
        ),
        table(
            "robber",
            _ROBBER,
            DIAGNOSTICS[_ROBBER],
            f"{_BESIDE} The leader is the rival with the most public points.",
        ),
        table(
            "winners",
            _WINNERS,
            DIAGNOSTICS[_WINNERS],
            f"{_BESIDE} Rivals are ranked by public points just before the first changed move. "
            "A win is avoidable if, in hindsight, the seat's last robber move passed over a hex "
            "that the win needed.",
        ),
    ]


def caveats(rows: Sequence[Row]) -> list[str]:
    """What a reader of these rows must know, a sentence each."""
    several, notes, rare = len({row.get("leaf") for row in rows} - {None}) > 1, [], []
    for row in rows:
        name = f"{row['label']} in {row['lineup']}" + f" under {row.get('leaf')}" * several
        if row["capped"]:
            notes.append(f"{name}: {row['capped']} games reached the turn cap.")
        if test := row.get("sprt"):
            notes.append(f"{name}: {_verdict(test)}")
        if row.get("until_decided") or test:
            notes.append(
                f"{name}: stopped after seeds {row['seeds']}; its intervals allow for that."
            )
        if row["rare"]:
            rare.append(f"{name} ({row['decisive_seeds']})")
    if rare:
        notes.append(
            f"Intervals are widened to allow for a small sample where fewer than {FEW_SEEDS} seeds "
            f"favoured one side or the other: {', '.join(rare)}."
        )
    if not all(row.get("luck_subtracted", True) for row in rows):
        notes.append("No luck was subtracted, so the effect and own gain are the plain ones.")
    return notes


def _verdict(test: Row) -> str:
    found = {
        "passed": f"passed. Its own gain is above {test['low']:+g}",
        "failed": f"failed. Its own gain is below {test['high']:+g}",
        "undecided": f"undecided between {test['low']:+g} and {test['high']:+g}. Give more seeds",
    }
    return f"{found[test['verdict']]} (sequential test, LLR {test['llr']:.2f})."


def agreement_table(agreement: Sequence[Row], names: Mapping[str, str]) -> Table:
    """`names` has a heading for each key of a row's `verdicts`."""
    columns = {leaf: Column(f"verdict under {name}", name) for leaf, name in names.items()}
    rows = [
        {**row, **{columns[leaf].key: row["verdicts"].get(leaf, "not played") for leaf in names}}
        for row in agreement
    ]
    holds = Column("holds", "Holds under each", words=_holds)
    note = "Where every verdict is inconclusive, nothing was shown that could hold."
    shown = [ARM, LINEUP, *columns.values(), holds]
    return Table("agreement", "Agreement across leaves", shown, rows, note)


def _difference_table(differences: Sequence[Row]) -> Table:
    leaves = [Column("leaf", "Under"), Column("other_leaf", "Less under")]
    figures = [Column("difference", "Difference", SIGNED, INTERVAL), COLUMNS["p_holm"]]
    note = (
        "An arm's effect under one leaf, less its effect under another. Two verdicts can differ "
        "by chance: an effect is shown to depend on the leaf only if Holm p is below 0.05."
    )
    title = "Differences between leaves"
    return Table("differences", title, [ARM, LINEUP, *leaves, *figures], differences, note)


def contrast_table(contrasts: Sequence[Row]) -> Table:
    def differ(key: str) -> bool:
        return len({row.get(key) for row in contrasts}) > 1

    columns = [
        Column("first", "Arm"),
        Column("second", "Less"),
        LINEUP,
        *[_LEAF] * differ("leaf"),
        Column("effect", "Difference", SIGNED, INTERVAL),
        Column("shared_seeds", "Shared seeds", "{:,}"),
        *_columns("p_holm" + " nominal" * any(row.get("nominal") for row in contrasts)),
    ]
    note = (
        "One arm's effect less another's against the same control, paired on the seeds that they "
        "share. Each 95% interval is for one pair alone, and Holm p corrects for all the pairs."
    )
    if any(row["p_holm"] is None for row in contrasts):
        note += " Where a run chose its own length, the interval allows for that, and has no p."
    return Table("contrasts", "Arm against arm", columns, contrasts, note)


def _holds(row: Row) -> str:
    if set(row["verdicts"].values()) == {"inconclusive"}:
        return "nothing shown"
    return "yes" if row["holds"] else "no"


def _columns(keys: str) -> list[Column]:
    return [COLUMNS[key] for key in keys.split()]


def study_tables(study: Row, names: Mapping[str, str]) -> Iterator[Table]:
    """Those that set its rows against each other. `names` has one for people, for each leaf."""

    def renamed(row: Row, *keys: str) -> Row:
        return {**row, **{key: names[row[key]] for key in keys}}

    if agreement := study["agreement"]:
        yield agreement_table(agreement, names)
    if differences := study.get("differences"):
        yield _difference_table([renamed(row, "leaf", "other_leaf") for row in differences])
    if contrasts := study.get("contrasts"):
        yield contrast_table([renamed(row, "leaf") for row in contrasts])
