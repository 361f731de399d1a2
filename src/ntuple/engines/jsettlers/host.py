"""JSettlers as the host of a match."""

from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Annotated, Any

from pydantic import Field

from ntuple.engines.interface import Engine, MatchGame
from ntuple.engines.jsettlers.installation import Installation
from ntuple.game.rules import Rules
from ntuple.players.interface import Player

_FAST_ROBOT = "soc.robot.SOCRobotClient"  # the server gives its smart settings by name alone
_GAMES_FOR_A_WORKER = 4  # a game is mostly pauses


@dataclass(frozen=True)
class Keys:
    """conf/match.yaml explains each."""

    jsettlers: str | None
    pause_percent: Annotated[int, Field(ge=0, le=100, strict=True)]
    at_once: Annotated[int, Field(ge=1, le=256, strict=True)] | None
    audit: bool


class JSettlers(Engine):
    name = "jsettlers"
    opponents = ("jsettlers", "jsettlers_fast")
    free_rules = ("players", "trading", "face_down_discards")
    repeats = False  # its dice cannot be seeded, and its robots race each other
    keys = Keys

    @cached_property
    def _installation(self) -> Installation:
        return Installation.find(self.options["jsettlers"])

    def version(self) -> str:
        return self._installation.version

    def pinned_options(self) -> dict[str, Any]:
        return {**self.options, "jsettlers": self._installation.classpath}

    def played_rules(self) -> Rules:
        return replace(self.rules, face_down_discards=True)

    def play(
        self, player: Player, seeds: Sequence[int], workers: int
    ) -> Generator[MatchGame, None, None]:
        from ntuple.engines.jsettlers.games import play_game, rehearse
        from ntuple.engines.jsettlers.server import running

        rules, waiting = self.played_rules(), deque(seeds)
        at_once = self.options["at_once"] or _GAMES_FOR_A_WORKER * workers
        rehearse(player, rules)
        while waiting:  # a server that stops is started again
            with (
                ThreadPoolExecutor(at_once) as threads,
                running(self._installation, self._properties()) as server,
            ):
                pause = self.options["pause_percent"]
                play = partial(play_game, server.connection, player, rules, pause_percent=pause)
                first = [waiting.popleft() for _ in range(min(at_once, len(waiting)))]
                playing = {threads.submit(play, seed) for seed in first}
                while playing:
                    ended, playing = wait(playing, return_when=FIRST_COMPLETED)
                    for future in ended:
                        if waiting and not server.connection.lost:
                            playing.add(threads.submit(play, waiting.popleft()))
                        yield server.complete(future.result())

    def _properties(self) -> dict[str, object]:
        robots, smart = self.rules.players - 1, self.opponent == "jsettlers"
        return {
            "startrobots": robots * smart,
            **({} if smart else {"bots.start3p": f"{robots},{_FAST_ROBOT}"}),
            "bots.fast_pause_percent": self.options["pause_percent"],
            "debug.bots.datacheck.rsrc": "Y" if self.options["audit"] else "N",
        }
