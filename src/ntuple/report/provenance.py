"""Where a report's figures come from: the protocol's stages, and the runs."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from ntuple.report.table import Column, Row, Table
from ntuple.store.record import Run, Status, Tag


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


def lineage_table(runs: Sequence[Run], carried: Sequence[Row], lineups: Mapping[str, str]) -> Table:
    """`runs` are the reported one and its ancestors; `carried` are those that leaf files name."""
    rows: dict[str, Row] = {}
    for run in runs:
        inputs = [f"{role} {source[:8]}" for source, role in sorted(run.inputs.items())]
        own = runs[0].inputs.get(run.id, "")
        rows[run.id] = {
            "run": run.id,
            "name": "no longer in the store" if run.status is Status.MISSING else run.name,
            "role": "reported" if run is runs[0] else own,
            "played": ", ".join(filter(None, (lineups[run.id], run.tags.get(Tag.SEEDS)))),
            "inputs": "" if run is runs[0] else ", ".join(inputs),
        }
    for step in carried:
        rows.setdefault(step["run"], {**step, "role": f"behind {step['leaf']}"})
    columns = [
        *_text("run", "name", "role"),
        Column("played", "Lineup and seeds"),
        *_text("inputs"),
    ]
    note = (
        "Newest first. A role is what the reported run used that run for. "
        "A run that is behind a leaf is named by the leaf's file, and may be in another store."
    )
    return Table("lineage", "Runs", columns, list(rows.values()), note)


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
