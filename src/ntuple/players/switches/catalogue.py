"""The switches by name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ntuple.errors import UserError
from ntuple.players.switches import proposed, published


@dataclass(frozen=True)
class Switch:
    """`jit` functions for the slots WEIGH, RESCORE (of robber moves and of roads) and SHUN."""

    weigh: Callable[..., Any] | None = None
    robber: Callable[..., Any] | None = None
    road: Callable[..., Any] | None = None
    shun: Callable[..., Any] | None = None
    calls: bool = False  # it calls on the table to block the leader
    late: bool = False  # it changes nothing before `first_late_turn`
    overrides: tuple[str, ...] = ()  # the switches whose whole effect it would wipe out


SWITCHES_BY_NAME = {
    "leader": Switch(weigh=published.weigh_leader),
    "need": Switch(weigh=published.weigh_need),
    "threat": Switch(weigh=published.weigh_threat),
    "block_leader": Switch(
        weigh=published.weigh_late_leader, road=published.credit_block, late=True
    ),
    "unpruned": Switch(weigh=proposed.list_every_move),
    "random_robber": Switch(
        weigh=proposed.list_any_one_move,
        robber=proposed.score_at_random,
        overrides=("leader", "need", "threat", "own_resources", "wary"),
    ),
    "own_resources": Switch(weigh=proposed.weigh_own_resources, overrides=("need",)),
    "wary": Switch(robber=proposed.charge_retaliation),
    "refuse_leader": Switch(shun=proposed.shun_leader),
    "embargo": Switch(shun=proposed.shun_all),
    "call": Switch(calls=True),
    "grudge": Switch(weigh=proposed.weigh_grudges, shun=proposed.shun_robbers),
    "heed": Switch(weigh=proposed.weigh_called, shun=proposed.shun_called),
}


def find_switch(name: str) -> Switch:
    if name not in SWITCHES_BY_NAME:
        raise UserError(f"Unknown switch {name!r}. Choose from {', '.join(SWITCHES_BY_NAME)}.")
    return SWITCHES_BY_NAME[name]
