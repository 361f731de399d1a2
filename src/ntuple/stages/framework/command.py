"""What a stage offers to the command line and the API."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any, Generic, TypeVar

from rich.console import Console

from ntuple.configs.migration import migrated, refuse_removed
from ntuple.configs.schema import Config, parse, text_keys
from ntuple.configs.user_files import naming_files
from ntuple.errors import UserError
from ntuple.executors.programs import ending_programs
from ntuple.report.table import Row
from ntuple.stages.framework.objective_keys import ObjectiveKeys
from ntuple.stages.framework.session import Checked, Session, SessionConfig

ConfigT = TypeVar("ConfigT", bound=Config)
ResultT = TypeVar("ResultT")


@dataclass(frozen=True)
class Command(Generic[ConfigT, ResultT]):
    """A typed config, the work, and how its result looks in a terminal.

    The result is a dataclass, whose fields are what `format=json` prints. A command that makes
    a run through `lifecycle.run_stage`, under its own name, can be resumed and reused.
    """

    config: type[ConfigT]
    execute: Callable[[ConfigT, Session], ResultT]
    show: Callable[[ResultT, Console], None]

    def text_keys(self) -> set[str]:
        return text_keys(self.config) | text_keys(SessionConfig) | text_keys(ObjectiveKeys)

    @naming_files()
    @ending_programs()
    def run(self, values: Mapping[str, Any], quiet: bool = False) -> ResultT:
        """Check a composed config, and do the work."""
        config, settings = split(self.config, values)
        keys = objective_keys(values)
        if keys and (keys.objective or keys.against or keys.fresh_seeds):
            raise UserError("objective, against and fresh_seeds are for a sweep. Add -m.")
        return self.execute(config, Session.open(settings, quiet))

    @naming_files()
    def check(self, values: Mapping[str, Any]) -> None:
        """Refuse what `run` would refuse before it starts a run, and change nothing."""
        config, settings = split(self.config, values)
        if "reuse" in values:  # any other command would do its work
            with suppress(Checked):
                self.execute(config, replace(Session.open(settings, quiet=True), dry_run=True))


def from_json(show: Callable[[Row, Console], None]) -> Callable[[Any, Console], None]:
    """For a function of `report`, which knows a result by the fields of its JSON."""
    return lambda result, console: show(asdict(result), console)


def split(kind: type[ConfigT], values: Mapping[str, Any]) -> tuple[ConfigT, SessionConfig]:
    """Check a composed config, and part what decides the result from how it is worked out."""
    refuse_removed(values)
    values = migrated(values)
    keys = SessionConfig.model_fields.keys() - kind.model_fields.keys()  # `run` has its own name
    shared = {key: values[key] for key in values if key in keys}
    others = shared | _for_a_sweep(values)
    own = {key: values[key] for key in values if key not in others}
    return parse(kind, own), parse(SessionConfig, shared)


def objective_keys(values: Mapping[str, Any]) -> ObjectiveKeys | None:
    """None for a command that has no objective."""
    return parse(ObjectiveKeys, keys) if (keys := _for_a_sweep(values)) else None


def _for_a_sweep(values: Mapping[str, Any]) -> dict[str, Any]:
    keys = ObjectiveKeys.model_fields if "objective" in values else {}
    return {key: values[key] for key in keys if key in values}
