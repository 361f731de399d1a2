"""What `review` and `grade` found, as a page and for the terminal."""

import json
from typing import Any

import pandas as pd
from rich.console import Console
from scipy.special import stdtrit

from ntuple.report.html import encode, render
from ntuple.report.ledger import counted
from ntuple.report.table import INTERVAL, SIGNED, Column, Row, Table
from ntuple.report.terminal import show_columns, show_notes
from ntuple.statistics.intervals import CONFIDENCE

_LOSS = Column("loss", "Loss", SIGNED, INTERVAL)
_COUNTS = (Column("decisions", "Decisions", "{:,}"), Column("changed", "Changed", "{:,}"), _LOSS)
_GROUPS = {"kinds": Column("kind", "Decision"), "stages": Column("stage", "Stage")}
_MEANING = (
    "The loss is what a seat would have gained in a game by the choices that the rollouts prefer, "
    "as fresh rollouts value them, with a 95% interval. Changed counts the decisions where that is "
    "another choice than the one played. A better judge or more rollouts would find more."
)
_NO_TRADES = (
    "These games had player trades, and the rollouts had none after the turn at hand, so part of "
    "the loss may be theirs. trades=checks tests it with trades, which takes far more games."
)
_ONE_GAME = "For one seat's game, the interval covers only the noise of the rollouts."


def review_page(result: Row, choices: pd.DataFrame, shown: int) -> bytes:
    """`choices` is the review's table."""
    tables = [
        Table(name, f"By {column.heading.lower()}", [column, *_COUNTS], result[name])
        for name, column in _GROUPS.items()
    ]
    page = {
        **result,
        "title": f"Review of {result['label']}",
        "summary": _summary(result),
        "notes": _notes(result),
        "tables": tables,
        "costly": len(_costly(choices)),
        "entries": costliest(choices, shown),
    }
    return encode(render("review.html", page=page))


def costliest(choices: pd.DataFrame, shown: int) -> list[dict[str, Any]]:
    """So many decisions of a review's table, as a page holds them."""
    listed = _costly(choices).sort_values("gain", ascending=False, kind="stable")["decision"]
    by_decision = choices.groupby("decision")
    return [_entry(by_decision.get_group(decision)) for decision in listed[:shown]]


def _costly(choices: pd.DataFrame) -> pd.DataFrame:
    return choices[choices["preferred"] & (choices["gain"] > 0)]


def show_review(result: Row, console: Console) -> None:
    show_notes([_summary(result)], console)
    for name, column in _GROUPS.items():
        console.print()
        show_columns([column], _COUNTS, result[name], console)
    console.print()
    show_notes(_notes(result), console)
    console.print(f"page   {result['page']}\ntable  {result['path']}\nrun    {result['run']}")


def show_grades(result: Row, console: Console) -> None:
    columns = [
        Column("loss", "Loss", "{:+z.4f}", INTERVAL),
        Column("behind", "Behind the first", "{:+z.4f}", INTERVAL),
    ]
    show_columns([Column("leaf", "Leaf")], columns, result["rows"], console)
    console.print()
    note = (
        f"In wins for a seat's game, over {result['decisions']:,} decisions, with 95% intervals. "
        f"The rollouts were those of {result['judge']}, which flatters leaves like that one. "
        "A grade screens an idea; only games prove it."
    )
    show_notes([note], console)
    console.print(f"run  {result['run']}")


def _summary(result: Row) -> str:
    games = counted(result["games"], "game")
    return (
        f"A seat gave away {_LOSS.line(result)} wins a game, over {result['decisions']:,} "
        f"decisions in {games}. The judge was {result['judge']}."
    )


def _notes(result: Row) -> list[str]:
    notes = {result["note"]: result["note"], _MEANING: True, _NO_TRADES: result["trades_left_out"]}
    notes[_ONE_GAME] = result["seat_games"] == 1
    return [note for note, holds in notes.items() if holds]


def _entry(choices: pd.DataFrame) -> dict[str, Any]:
    """Of one decision. The page has only what its seat could see."""
    rows = choices.to_dict("records")
    about = {key: rows[0][key] for key in ("decision", "game", "turn", "seat", "kind", "stage")}
    position = json.loads(rows[0]["position"])
    for seat, own in enumerate(position["seats"]):
        if seat != about["seat"]:
            own["cards"] = sum(own.pop("hand").values())
            own["dev_count"] = sum(own.pop("dev_cards").values())
    if position["mover"] != about["seat"]:
        del position["this_turn"]["bought"]
    listed = [
        {
            **{key: row[key] for key in ("choice", "played", "preferred")},
            **{key: round(row[key], 4) for key in ("search_value", "rollout_value", "gain")},
            "margin": round(
                stdtrit(row["rollouts"] - 1, (1 + CONFIDENCE) / 2) * row["gain_error"], 4
            ),
            "actions": json.loads(row["actions"]),
        }
        for row in rows
    ]
    return {**about, "player": rows[0]["player"], "position": position, "choices": listed}
