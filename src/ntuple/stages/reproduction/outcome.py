"""What a run made, without the UUIDs and timings that differ between any two runs of it."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import filterfalse
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from ntuple.store.artifacts import Artifacts

_TIMINGS = ("seconds", "time_ratio")
_INTERVAL = re.compile(r"\.(low|high|p_value|llr|verdict|rating\.mean)$")
GAMES_FILE = "games.parquet"
TRACEBACKS = "error"  # a column of a match's games, which names the folders of its machine
_TABLES = (GAMES_FILE, "positions/")


@dataclass(frozen=True)
class Outcome:
    sha256: str | None  # of its games or its weights, for a stage that has one
    figures: dict[str, str]  # otherwise every number and verdict of its result, by its place there,
    columns: dict[str, str]  # and a hash of each column of its tables, if those are at hand

    @staticmethod
    def of(result: Mapping[str, Any], columns: Mapping[str, str] | None = None) -> "Outcome":
        if "sha256" in result:
            return Outcome(str(result["sha256"]), {}, {})
        return Outcome(None, dict(_figures(result)), dict(columns or {}))

    @staticmethod
    def stored(result: Mapping[str, Any], artifacts: Artifacts) -> "Outcome":
        names = (name for name in artifacts.names() if name.startswith(_TABLES))
        return Outcome.of(result, column_checksums(map(artifacts.path, names)))

    def as_of_format(self, version: int | None) -> "Outcome":
        """In a run of format 1 the intervals were too narrow where it had few seeds."""
        if version != 1:
            return self
        kept = {place: each for place, each in self.figures.items() if not _INTERVAL.search(place)}
        return replace(self, figures=kept)

    def checksum(self, recorded: "Outcome") -> str:
        """Of what `recorded` holds too, since a later version may add figures and columns."""
        figures = {place: self.figures.get(place) for place in recorded.figures}
        columns = {name: self.columns.get(name) for name in recorded.columns}
        whole = json.dumps([figures, columns], sort_keys=True)
        return self.sha256 or hashlib.sha256(whole.encode()).hexdigest()


def _figures(value: object, place: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping | list):
        for key, each in value.items() if isinstance(value, Mapping) else enumerate(value):
            if not _is_timing(str(key)):
                yield from _figures(each, f"{place}.{key}")
    elif isinstance(value, int | float) or place.endswith(".verdict"):
        # The last digits of an interval vary with the processor and with SciPy.
        yield place, f"{value:.9g}" if isinstance(value, float) else str(value)


def column_checksums(paths: Iterable[Path]) -> dict[str, str]:
    """The files' bytes would also tell which version of Arrow wrote them."""
    digests: dict[str, Any] = defaultdict(hashlib.sha256)
    for path in paths:
        with pq.ParquetFile(path) as file:
            table = file.read()
        for name in sorted(filterfalse(_is_timing, {*table.column_names} - {TRACEBACKS})):
            values, digest = table[name].to_numpy(), digests[name]
            digest.update(repr(values.tolist()).encode() if values.dtype == object else values)
    return {name: digest.hexdigest() for name, digest in digests.items()}


def _is_timing(name: str) -> bool:
    return any(word in name for word in _TIMINGS)
