"""The kinds of player, by the `kind` of a file in conf/player/.

A kind is a frozen dataclass, and the file gives its fields. A field `leaf` gets the leaf that the
file names, and a field `settings` gets its `depth` and `search`.
"""

from ntuple.players.builders import Builder, RandomPlayer
from ntuple.players.interface import Player
from ntuple.players.search.player import Search

KINDS: dict[str, type[Player] | str] = {
    "search": Search,
    "builder": Builder,
    "random": RandomPlayer,
    # By name, since they hand out a `Game`, and so stand above it. The names are not whole, so that
    # all this code counts only for the runs that seat a bot: see `Bot.decisive`.
    "python": "bots.python_bot:PythonBot",
    "process": "bots.process_bot:ProcessBot",
}
