"""What every outside engine offers to `match`."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.game.state import NOBODY
from ntuple.players.interface import Player


@dataclass(frozen=True)
class MatchGame:
    """A row of a match's games file. A subclass's fields are stored too, if JSON can hold them."""

    seed: int
    seat: int = NOBODY  # ours, in order of play
    winner: int = NOBODY  # a seat; -1 at the engine's turn limit
    won: bool = False
    points: int = 0  # ours, with point cards
    turns: int = 0
    decisions: int = 0
    restricted: int = 0  # decisions in which the engine lacked an action that our rules allow
    fallbacks: int = 0  # decisions in which our player named no action that the engine has
    mismatches: int = 0  # turn ends at which our state differed from the engine's, unexplained
    illegal_moves: int = 0  # of the bots, which the engine refused
    forced_turns: int = 0  # turns and discards that the engine ended for a stalled bot
    offers: int = 0  # ours, in our own turns; one that is put to two bots in turn counts twice
    counter_offers: int = 0  # ours, in the bots' turns
    bot_offers: int = 0  # of all the bots, in their own turns
    cpu_seconds: float = 0.0  # of all the players and the engine
    error: str = ""  # why the game did not come to its end
    transcript: str = ""  # the `text` of a `game.transcripts.Transcriber`, which `view` shows


@dataclass(frozen=True)
class NoKeys:
    pass


@dataclass(frozen=True)
class Engine(ABC):
    """Another program, with one of its bots chosen. Its module imports without that program."""

    name: ClassVar[str]
    opponents: ClassVar[tuple[str, ...]]  # its values of the key `opponent`
    free_rules: ClassVar[tuple[str, ...]] = ()  # the rules that it can play with other values
    repeats: ClassVar[bool] = True  # whether a game follows from its seed and its players alone
    keys: ClassVar[type] = NoKeys  # a dataclass of its own keys in `conf/match.yaml`

    opponent: str
    rules: Rules  # as the user asked for them
    options: Mapping[str, Any]  # the values of its `keys`

    def check_rules(self) -> None:
        """Refuse a game that the engine cannot play. Extend it for limits on a free rule."""
        usual = asdict(Rules())
        for name, value in asdict(self.rules).items():
            if name not in self.free_rules and value != usual[name]:
                raise UserError(
                    f"A match in {self.name} cannot change rules.{name}. Leave that key out."
                )

    def pinned_options(self) -> Mapping[str, Any]:
        """As a run stores them, so that it can be resumed from any folder."""
        return self.options

    def played_rules(self) -> Rules:
        """Those that our player is seated with."""
        return self.rules

    @abstractmethod
    def version(self) -> str:
        """Tells apart the versions that may play differently.

        It is asked before any game, and raises a `UserError` if the engine cannot play here.
        """

    @abstractmethod
    def play(
        self, player: Player, seeds: Sequence[int], workers: int
    ) -> Generator[MatchGame, None, None]:
        """Seat `player` against copies of the bot, and yield a game for each seed, in any order.

        Where games cannot be seeded, a seed only numbers its game. A game that fails is yielded
        with its `error`. Closing the generator stops all that it has started.
        """
