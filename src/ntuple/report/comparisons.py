"""Evaluations and studies as tables in a terminal. Rows have the fields of their JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console

from ntuple.report.terminal import table

Row = Mapping[str, Any]
DIAGNOSTICS = {
    "robber_moves": ("robber moves a game", "{:.2f}"),
    "on_leaders_best_hex": ("of those, on the leader's best hex", "{:.1%}"),
    "leader_robbed": ("of those, robbing the leader", "{:.1%}"),
    "cards_lost": ("own cards lost to the robber, a game", "{:.2f}"),
    "cards_denied": ("cards denied to rivals, a game", "{:.2f}"),
    "avoidable_rival_wins": ("games with an avoidable rival win", "{:.1%}"),
    "won_by_self": ("changed games won by this seat", "{:.1%}"),
    "won_by_leader": ("by the rival who led at the change", "{:.1%}"),
    "won_by_runner_up": ("by the second rival", "{:.1%}"),
    "won_by_last": ("by the third rival", "{:.1%}"),
}
"""The heading and the format of each."""
_ESTIMATES = ("effect", "raw_effect", "own_gain", "seating")
_HEADINGS = ("effect", "plain effect", "own gain", "seating")
UNITS = "Wins per game, with 95% intervals over seeds. Effect and own gain have luck subtracted."


def format_interval(interval: Mapping[str, float]) -> str:
    return "{mean:+.3f} ({low:+.3f}, {high:+.3f})".format_map(interval)


def show_comparisons(rows: Sequence[Row], console: Console) -> None:
    cells = [
        (row["label"], row["lineup"], row["games"], *_estimates(row), row.get("run", "pooled"))
        for row in rows
    ]
    console.print(table(("arm", "lineup", "games", *_HEADINGS, "run"), cells, numeric={"games"}))
    console.print("\n".join([UNITS, *caveats(rows)]))


def show_verdicts(rows: Sequence[Row], console: Console) -> None:
    headings = ("arm", "lineup", "games", *_HEADINGS, "cost", "p", "Holm p", "verdict")
    cells = [
        (
            *(row[key] for key in ("arm", "lineup", "games")),
            *_estimates(row),
            f"{row['cost_ratio']:.2f}x",
            *("<0.001" if row[key] < 0.001 else f"{row[key]:.3f}" for key in ("p_value", "p_holm")),
            row["verdict"] + " (nominal)" * row["nominal"],
        )
        for row in rows
    ]
    console.print(table(headings, cells, numeric={"games"}))
    console.print("\n".join([UNITS, *caveats(rows)]))


def show_diagnostics(row: Row, console: Console) -> None:
    cells = [
        (heading, *("-" if value is None else shape.format(value) for value in sides.values()))
        for (heading, shape), sides in zip(
            DIAGNOSTICS.values(), map(row["diagnostics"].get, DIAGNOSTICS), strict=True
        )
    ]
    console.print(table(("the arm's seat", "arm", "baseline"), cells, {"arm", "baseline"}))
    console.print(
        f"The arm changed a move in {row['changed_games'] / row['games']:.1%} of the games. "
        f"Its decisions cost {row['cost_ratio']:.2f}x the control's leaf evaluations, "
        f"and {row['time_ratio']:.2f}x its time."
    )


def caveats(rows: Sequence[Row]) -> list[str]:
    """What a reader of these rows must know, a sentence each."""
    notes = []
    for row in rows:
        name = f"{row['label']} in {row['lineup']}"
        if row["capped"]:
            notes.append(f"{name}: {row['capped']} games reached the turn cap.")
        if row["rare"]:
            notes.append(
                f"{name}: few seeds show any effect ({row['decisive_seeds']}), so its intervals "
                f"are widened. It changed {row['changed_games']} of {row['games']} games."
            )
        if row.get("until_decided") is not None:
            notes.append(
                f"{name}: stopped after seeds {row['seeds']}; its intervals allow for that."
            )
    return notes


def _estimates(row: Row) -> list[str]:
    return [format_interval(row[key]) for key in _ESTIMATES]
