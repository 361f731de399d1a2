"""The players in a config that run code: where they are, and which of them may run."""

from collections.abc import Iterator
from typing import Any

from ntuple.errors import UserError

_KINDS = ("python", "process")


def bots_in(config: object) -> Iterator[dict[str, Any]]:
    if isinstance(config, dict) and config.get("kind") in _KINDS:
        yield config
    elif isinstance(config, dict | list):
        for each in config.values() if isinstance(config, dict) else config:
            yield from bots_in(each)


def distrust(config: object, holder: str) -> None:
    """Its bots can still be named and compared, and refuse to play."""
    for bot in bots_in(config):
        bot["recorded_by"] = holder


def refusal(holder: str, bot: object) -> UserError:
    return UserError(
        f"{holder} holds the bot {bot}, which would have to play. "
        "If you trust it to run on this machine, add trust_code=true."
    )
