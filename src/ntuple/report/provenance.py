"""Where a report's figures come from: the protocol's stages, and the runs."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from ntuple.report.ledger import counted, cpu_text, result_text
from ntuple.report.progress import duration
from ntuple.report.table import Column, Row, Table
from ntuple.store.ledger import RunRow
from ntuple.store.record import Run, Status


def stage_table(protocol: Row) -> Table:
    """From a protocol as it is stored."""
    everywhere, rows = list(protocol["lineups"]), []

    def add(name: str, seeds: str, lineups: Sequence[str] | None, arms: str) -> None:
        named = ", ".join(lineups or everywhere)
        rows.append({"stage": name, "seeds": seeds, "lineups": named, "arms": arms})

    for stage in protocol["stages"]:
        arms = ", ".join(protocol["arms"])
        if size := stage["size"]:
            arms += (
                f"; each on as many seeds as ±{size['half_width']} takes, "
                f"by a pilot on seeds {size['pilot']} that is not pooled"
            )
        add(stage["name"], stage["seeds"], stage["lineups"], arms)
    if rule := protocol["extension"]:
        arms = (
            f"those whose effect in {rule['lineup']} is positive, "
            f"with a low end no more than {rule['reach']} below 0"
        )
        add("extension", rule["seeds"], None, arms)
    if rule := protocol["combination"]:
        add("combination", rule["seeds"], None, "the extended arms together, if two or more")
    return Table("stages", "Stages", _text("stage", "seeds", "lineups", "arms"), rows)


def lineage_table(
    runs: Sequence[RunRow], carried: Sequence[RunRow], played: Mapping[str, str]
) -> Table:
    """The reported run comes first. `played` has the lineup and seeds of each evaluation."""
    reported, behind, rows = runs[0], {run.run for run in carried}, {}
    for run in (reported, *sorted(runs[1:], key=lambda run: run.started, reverse=True), *carried):
        inputs = [f"{role} {source[:8]}" for source, role in sorted(run.inputs.items())]
        role = "behind a leaf" if run.run in behind else ""
        rows[run.run] = {
            "run": run.run,
            "name": "no longer in the store" if run.status == Status.MISSING else run.name,
            "aliases": " ".join(run.aliases),
            "role": "reported" if run is reported else reported.inputs.get(run.run, role),
            "played": played.get(run.run, ""),
            "result": result_text(run),
            "cpu": cpu_text(run),
            "inputs": "" if run is reported else ", ".join(inputs),
        }
    columns = [
        *_text("run", "name", *["aliases"] * any(run.aliases for run in runs), "role"),
        Column("played", "Lineup and seeds"),
        Column("result", "Result"),
        Column("cpu", "CPU time"),
        *_text("inputs"),
    ]
    note = (
        "Newest first. A role is what the reported run used that run for. "
        "A run that is behind a leaf is named by the leaf's file, and may be in another store. "
        "A run's CPU time includes the runs nested in it, and a plus means at least."
    )
    return Table("lineage", "Runs", columns, list(rows.values()), note)


def cost_facts(cost: Row, arms: int, arms_tried: int) -> dict[str, str]:
    """What a result took in all, and how many tries its seeds have seen."""
    unmeasured, parts = cost["unmeasured"], []
    if cost["cpu_seconds"] is not None:
        measured = counted(cost["runs"] - unmeasured, "run")
        least = "" if cost["complete"] else "at least "
        parts.append(f"{least}{duration(cost['cpu_seconds'])} of CPU time, in {measured}")
    if unmeasured:
        parts.append(f"{counted(unmeasured, 'run')} recorded no CPU time")
        if cost["clock_seconds"]:
            parts[-1] += f" ({duration(cost['clock_seconds'])} by the clock, as far as is known)"
    facts = {"Cost in all": "; ".join(parts)}
    if arms:
        facts["Arms tried on its seeds"] = f"{arms_tried:,}, of which it reports {arms:,}"
    return facts


def _text(*keys: str) -> list[Column]:
    return [Column(key, key.title()) for key in keys]


def run_facts(run: Run, evaluations: list[Row], rows: list[Row]) -> dict[str, str]:
    facts = {"Started": f"{datetime.fromtimestamp(run.started_ms // 1000, UTC):%Y-%m-%d %H:%M} UTC"}
    if rows:
        rules = evaluations[0]["config"]["rules"]
        depths = sorted({each["config"]["depth"] for each in evaluations} - {None})
        table = "{players} players, {points_to_win} points".format_map(rules)
        facts |= {
            "Games counted": f"{sum(row['games'] for row in rows):,}",
            "Leaf": ", ".join(dict.fromkeys(row["leaf"] for row in rows)),
            "Search depth": ", ".join(map(str, depths)),
            "Rules": f"{table}, trades {'on' if rules['trading'] else 'off'}",
        }
    commit = run.code.get("commit", "")
    code = [run.code.get("version"), commit[:8] + commit[40:]]
    for name, version in run.versions.items():
        facts[f"Version of {name.replace('_', ' ')}"] = version
    facts["ntuple"] = ", ".join(filter(None, code))
    return {key: text for key, text in facts.items() if text}
