"""The settings of TD learning. This module stays free of Numba, so that configs load quickly."""

from dataclasses import dataclass

from ntuple.defaults import shipped_config
from ntuple.game.rules import check_range

_DEFAULTS = shipped_config("td")


@dataclass(frozen=True)
class TDSettings:
    """Those of one pass. conf/td/default.yaml explains each, and conf/train.yaml the rest."""

    lam: float = _DEFAULTS["lam"]
    step: float = shipped_config(".", "_start")["new_tables"]["steps"][0]
    coherence: bool = _DEFAULTS["coherence"]
    subtract_luck: bool = _DEFAULTS["subtract_luck"]
    init_pace: float = 1.0  # the share of the step by which the tables of `init` move

    def __post_init__(self) -> None:
        check_range("lam", self.lam, 0, 1)
        check_range("step", self.step, 0, 1)
