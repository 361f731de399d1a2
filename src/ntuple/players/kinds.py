"""The kinds of player, by the `kind` of a file in conf/player/.

A kind is a frozen dataclass, and the file gives its fields. A field `leaf` gets the leaf that the
file names, and a field `settings` gets its `depth` and `search`.
"""

from ntuple.players.builders import Builder, RandomPlayer
from ntuple.players.interface import Player
from ntuple.players.search.player import Search

KINDS: dict[str, type[Player]] = {
    "search": Search,
    "builder": Builder,
    "random": RandomPlayer,
}
