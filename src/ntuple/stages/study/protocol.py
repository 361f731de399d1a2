"""A study's protocol: what will be played, and the rules that turn results into verdicts."""

import hashlib
from itertools import combinations
from typing import Annotated, Any

import yaml
from pydantic import Field

from ntuple.arena.lineups import Lineup
from ntuple.arena.seeds import parse_seeds, shared_seeds
from ntuple.configs.schema import Config, OneOrMore, Reference, Seeds
from ntuple.errors import UserError
from ntuple.sources.arms import Arms
from ntuple.stages.evaluation.power import HalfWidth
from ntuple.statistics.intervals import Interval

PROTOCOL_FORMAT = 2
LEAST_PILOT = 2


class Sizing(Config):
    pilot: Seeds  # played for their spread alone, and never pooled
    half_width: HalfWidth


class Round(Config):
    """One of a protocol's `stages`: every arm plays these seeds."""

    name: str
    seeds: Seeds  # with `size`, each arm plays as many of them as its pilot calls for
    lineups: OneOrMore[str] | None = None  # None: all
    confirms: bool = False  # warn if the store shows that an arm has played these seeds
    size: Sizing | None = None


class Extension(Config):
    """An arm goes on to `seeds`, in all lineups, if its effect is positive and nearly shown."""

    lineup: str  # whose pooled effect decides
    reach: Annotated[float, Field(ge=0)]  # the interval's low end may lie so far below 0
    seeds: Seeds

    def takes(self, effect: Interval) -> bool:
        return effect.mean > 0 and effect.low >= -self.reach


class Combination(Config):
    seeds: Seeds  # for the extended arms together, if there are two or more


class Adoption(Config):
    gain: Annotated[float, Field(gt=0, le=1)]  # the least effect, in wins per game
    cost: Annotated[float, Field(gt=0)]  # the most leaf evaluations, against the control's
    # "adopt" and "harmful" must hold for the whole study. Under `format: 1` the default is false.
    corrected: bool = True


class Protocol(Config):
    name: str
    format: int = PROTOCOL_FORMAT
    leaf: OneOrMore[Reference] | None = None  # for a study that names none; None: `default`
    search: dict[str, Any] = Field(default_factory=dict)  # for settings that a study does not give
    arms: Arms  # this and `lineups` can be filled from the config groups, in the `defaults` list
    lineups: Annotated[dict[str, Lineup], Field(min_length=1)]
    stages: Annotated[list[Round], Field(min_length=1)]
    extension: Extension | None = None
    combination: Combination | None = None
    adoption: Adoption

    def lineups_of(self, round_: Round) -> list[str]:
        return list(self.lineups) if round_.lineups is None else round_.lineups

    def candidates(self) -> list[list[str]]:
        """The arms of each row that it may have. A combination has these arms at most."""
        together = [list(self.arms)] if self.combination and len(self.arms) > 1 else []
        return [[name] for name in self.arms] + together

    @property
    def lengths(self) -> int:
        """How many different sets of seeds an arm's own results can lead it to."""
        return 2 if self.extension else 1

    def text(self) -> str:
        values = self.model_dump(mode="json", exclude=None if self.search else {"search"})
        if self.format == 1 and not self.adoption.corrected:
            del values["adoption"]["corrected"]  # so that a stored protocol keeps its checksum
        return yaml.safe_dump(values, sort_keys=False, allow_unicode=True)

    def sha256(self) -> str:
        return hashlib.sha256(self.text().encode()).hexdigest()

    def check(self) -> None:
        """Refuse now whatever would stop the study after it has begun."""
        if self.format > PROTOCOL_FORMAT:
            raise UserError(f"Protocol {self.name} is for a newer version of ntuple. Upgrade.")
        played = [name for round_ in self.stages for name in self.lineups_of(round_)]
        for name in played + ([self.extension.lineup] if self.extension else []):
            if name not in self.lineups:
                known = ", ".join(self.lineups)
                raise UserError(f"Protocol {self.name} has no lineup '{name}', only: {known}.")
        for name in self.lineups:
            if name not in played:
                raise UserError(f"No stage of protocol {self.name} plays its lineup {name}.")
            self._check_seeds(name)
        if self.combination and not self.extension:
            raise UserError(f"Protocol {self.name} combines the extended arms, but extends none.")
        for name in self.arms if self.combination else ():
            if "+" in name and set(name.split("+")) <= set(self.arms):
                raise UserError(f"Arm {name} has the name that a combination would get. Rename it.")

    def _check_seeds(self, lineup: str) -> None:
        ranges = []
        for round_ in self.stages:
            for _ in range(self.lineups_of(round_).count(lineup)):
                ranges.append((round_.name, parse_seeds(round_.seeds)))
                if round_.size:
                    ranges.append((f"the pilot of {round_.name}", parse_seeds(round_.size.pilot)))
                    if len(ranges[-1][1]) < LEAST_PILOT:
                        raise UserError(f"The pilot of {round_.name} needs {LEAST_PILOT} seeds.")
        for name, later in (("extension", self.extension), ("combination", self.combination)):
            ranges += [(f"the {name}", parse_seeds(later.seeds))] if later else []
        for (name, seeds), (other, others) in combinations(ranges, 2):
            if shared_seeds(seeds, others):
                raise UserError(
                    f"In protocol {self.name}, {name} and {other} share seeds in lineup {lineup}. "
                    "Give each its own."
                )
