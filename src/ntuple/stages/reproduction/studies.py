"""A study's findings, worked out again from the evaluations that were made again.

Its protocol is not run anew, since today's defaults might then choose other evaluations.
"""

from collections.abc import Mapping
from typing import Any

from ntuple.configs.migration import migrated
from ntuple.configs.schema import Config, parse
from ntuple.errors import UserError
from ntuple.stages.evaluation.pooling import pool
from ntuple.stages.framework.session import Session
from ntuple.stages.study.findings import Measured, findings
from ntuple.stages.study.protocol import Protocol
from ntuple.stages.study.verdicts import Cell


class _Row(Config, extra="ignore"):
    leaf: str
    arm: str
    lineup: str
    nominal: bool
    runs: list[str]


def study_record(config: Mapping[str, Any], result: Mapping[str, Any]) -> dict[str, Any]:
    """What its findings follow from: its protocol, and the evaluations of each row."""
    protocol = migrated(config["protocol"], "protocol") | {"leaf": None}
    rows = [row.model_dump() for row in parse(list[_Row], result["rows"], "rows")]
    return {"protocol": protocol, "rows": rows}


def findings_again(session: Session, record: Mapping[str, Any]) -> dict[str, Any]:
    """By their fields in a study's result. Empty if the rows do not fit the protocol."""
    cells = {}
    try:
        protocol = parse(Protocol, record["protocol"])
        for row in parse(list[_Row], record["rows"]):
            own = pool(session, [session.store.finished(run) for run in row.runs])
            measured = Measured(own, own.parts[0].setup["control"], row.nominal)
            cells[Cell(row.leaf, row.arm, row.lineup)] = measured
        return findings(protocol, cells)
    except (UserError, LookupError):
        return {}
