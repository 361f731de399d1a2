"""The keys of `conf/_objective.yaml` and `conf/_against.yaml`, which only a sweep reads."""

from typing import Annotated

from pydantic import Field

from ntuple.configs.schema import Config, Depth, Reference, Seeds


class TrialGames(Config):
    seeds: Seeds
    depth: Depth
    trading: bool


class ObjectiveKeys(Config):
    objective: Reference | None
    fresh_seeds: Annotated[int, Field(ge=2)] | None
    against: Reference | None = None
    trial: TrialGames | None = None  # None: the command is an evaluation itself
