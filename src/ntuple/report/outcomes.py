"""What a ladder, a tuning, a sweep or an improvement arrived at, for the terminal and a report."""

from collections.abc import Callable
from dataclasses import dataclass

from rich.console import Console

from ntuple.report.comparisons import show_table
from ntuple.report.ladder import ladder_notes, ladder_table
from ntuple.report.table import INTERVAL, SIGNED, Column, Row, Table
from ntuple.report.terminal import show_notes


@dataclass(frozen=True)
class Outcome:
    heading: str
    sentences: list[str]
    tables: list[Table]
    ladder: Row | None = None  # to be drawn


def ladder_outcome(ladder: Row) -> Outcome:
    duels = [
        dict(zip(("first", "second", "first_wins", "second_wins"), values, strict=True))
        for values in (duel["names"] + duel["wins"] for duel in ladder["duels"])
    ]
    columns = [
        Column("first", "Entrant"),
        Column("second", "Against"),
        Column("first_wins", "Won", "{:,}"),
        Column("second_wins", "Lost", "{:,}"),
    ]
    tables = [ladder_table(ladder), Table("duels", "Duels", columns, duels)]
    return Outcome("Ratings", list(ladder_notes(ladder)), tables, ladder)


def _tuning(result: Row, confirmation: Row) -> Outcome:
    rows = [
        {"setting": name, "start": result["start"][name], "tuned": value}
        for name, value in result["settings"].items()
    ]
    columns = [
        Column("setting", "Setting"),
        Column("start", "Start", "{}"),
        Column("tuned", "Tuned", "{}"),
    ]
    cost = f"The tuned player takes {result['cost']:.2f} times the leaf evaluations of the first."
    over = [] if result["within_cost"] else ["No setting that was tried was within max_cost."]
    sentences = [_confirmed("the tuned player", confirmation), cost, *over]
    return Outcome("Tuning", sentences, [Table("settings", "Settings", columns, rows)])


def _sweep(result: Row, confirmation: Row) -> Outcome:
    rows = [{**each, "settings": " ".join(each["overrides"])} for each in result["trials"]]
    columns = [
        Column("number", "Trial", "{}"),
        Column("settings", "Settings"),
        Column("objective", result["objective"], "{:+z.4f}"),
        Column("run", "Run"),
        *([Column("error", "Why it failed")] if any(row["error"] for row in rows) else []),
    ]
    best = rows[result["best"]]
    sentences = [
        f"Trial {best['number']}, with {best['settings']}, was the best of {len(rows)}.",
        "Since it was chosen for its figure, that figure is too hopeful.",
        _confirmed("it", confirmation),
    ]
    return Outcome("Sweep", sentences, [Table("trials", "Trials", columns, rows)])


def _improvement(result: Row, against_init: Row) -> Outcome:
    rounds = result["rounds"]
    columns = [
        Column("number", "Round", "{}"),
        Column("games", "Games", "{:,}"),
        Column("candidate", "Candidate", words=lambda row: row["candidate"][:8]),
        Column("seeds", "Gate seeds", "{:,}"),
        Column("own_gain", "Own gain over the best so far", SIGNED, INTERVAL),
        Column("gate_verdict", "Gate"),
        Column("accepted", "Accepted"),
    ]
    note = "A gate's figure decided its verdict, so it leans that way."
    rows = [{**each, "gate_verdict": each["verdict"]} for each in rounds]
    sentences = [f"Candidates accepted: {sum(e['accepted'] for e in rounds)} of {len(rounds)}."]
    if any(each["accepted"] for each in rounds):
        note += " Quote the last test instead."
        sentences.append(_confirmed("the last one accepted", against_init))
    if not result["improved"]:
        advice = "Try more games or time, a smaller gate.gain, other teaching or another seed."
        sentences += ["Nothing was gained, so the leaf is still that of init.", advice]
    return Outcome("Rounds", sentences, [Table("rounds", "Rounds", columns, rows, note)])


def show_outcome(result: Row, confirmation: Row, console: Console) -> None:
    outcome = CHOOSERS[result["stage"]](result, confirmation)
    for table in (each for each in outcome.tables if each.rows):
        show_table(table, console)
        console.print()
    show_notes(outcome.sentences, console)


def signed_interval(gain: Row) -> str:
    return f"{gain['mean']:+z.3f} ({gain['low']:+z.3f}, {gain['high']:+z.3f})"


def _gain_in_words(gain: Row) -> str:
    if gain["low"] > 0:
        return "a gain"
    return "a loss" if gain["high"] < 0 else "no clear gain"


def _confirmed(subject: str, evaluation: Row) -> str:
    gain = evaluation["own_gain"]
    return (
        f"On the seeds {evaluation['seeds']}, which had no part in choosing it, {subject} shows "
        f"{_gain_in_words(gain)}: its own gain is {gain['mean']:+z.3f} wins a game "
        f"(95% interval {gain['low']:+z.3f} to {gain['high']:+z.3f})."
    )


CHOOSERS: dict[str, Callable[[Row, Row], Outcome]] = {
    "tune": _tuning,
    "sweep": _sweep,
    "improve": _improvement,
}
"""By stage. Each takes the run's result, and the evaluation that tested its choice afresh."""
