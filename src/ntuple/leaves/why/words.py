"""Features and net inputs in a Catan player's words.

One that is not listed here reads as its `meaning`, or else as its name, so a new feature needs no
entry unless its amount is a code.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from ntuple.game.cards import Dev, Resource
from ntuple.game.pieces import SPECIAL_RATE
from ntuple.leaves.features.measures import EVEN
from ntuple.leaves.features.memo import SETUP_GUESSES

Spread = Mapping[int, float]  # the chance of each amount


@dataclass(frozen=True)
class Words:
    text: str
    labels: tuple[str, ...] = ()  # of the amounts from 0, if they are codes
    offset: float = 0
    scale: float = 1
    shape: str = "{:g}"
    power: int = 1

    def contrast(self, first: Spread, second: Spread) -> tuple[str, str]:
        """The two amounts, in the fewest words that tell them apart, if any do."""
        ways = (self._outcomes,) if self.labels else (self._mean, self._outcomes, self._exact)
        for way in ways:
            if (texts := (way(first), way(second)))[0] != texts[1]:
                break
        return texts

    def _scaled(self, amount: float) -> float:
        return ((amount + self.offset) * self.scale) ** self.power

    def _text(self, amount: float) -> str:
        if self.labels:
            return self.labels[int(amount)]
        return self.shape.format(round(self._scaled(amount), 1) + 0.0)

    def _mean(self, spread: Spread) -> str:
        return self._text(sum(amount * chance for amount, chance in spread.items()))

    def _exact(self, spread: Spread) -> str:
        return f"{sum(self._scaled(amount) * chance for amount, chance in spread.items()):z.2f}"

    def _outcomes(self, spread: Spread) -> str:
        chances: dict[str, float] = defaultdict(float)
        for amount in sorted(spread):
            chances[self._text(amount)] += spread[amount]
        if len(chances) == 1:
            return next(iter(chances))
        return " or ".join(f"{text} ({chance:.0%})" for text, chance in chances.items())


def _lead(text: str) -> Words:
    return Words(text, offset=-EVEN, shape="{:+g}")


def _root(text: str) -> Words:
    return Words(text, offset=0.5, scale=1 / 20, shape="about {:.0f}", power=2)


def _guessed(text: str) -> Words:
    return Words(text, scale=1 / SETUP_GUESSES, shape="about {:g}")


_RESOURCES = tuple(resource.name.lower() for resource in Resource)
_HOLDER, _YES = ("nobody", "a rival", "this seat"), ("no", "yes")
_DISTANCES = ("0", "1", "2", "3 or more")
_ROADS_TO_TAKE = ("none in sight", "2", "1")
_ROAD_RACE = (
    *("out of reach", "two roads away", "one road away"),
    *("held, but by one road", "held, but by two roads", "held, with no threat in sight"),
)
_ROADS_AWAY = ("that needs no road", "one road away", "two roads away")
_PURCHASES = {"city": "a city", "settlement": "a settlement", "dev": "a development card"}

_WORDS = {
    "points": Words("victory points"),
    "rival_points": Words("points of its strongest rival"),
    "top_points": Words("points of whoever leads"),
    "wait": Words("turns until it moves"),
    "stage": Words("placements and rounds played"),
    "road_length": Words("length of its longest road"),
    "road_gap": _lead("lead in the race for Longest Road"),
    "army_gap": _lead("lead in knights played"),
    "army_outlook": _lead("lead in knights, played or in hand"),
    "longest_road": Words("holder of Longest Road", _HOLDER),
    "largest_army": Words("holder of Largest Army", _HOLDER),
    "holds_road": Words("holds Longest Road", _YES),
    "holds_army": Words("holds Largest Army", _YES),
    "in_setup": Words("still in the opening", _YES),
    "devs": Words("development cards to play"),
    "pips": Words("production, in pips", scale=2, shape="about {:g}"),
    "variety": Words("kinds of resource produced"),
    "numbers": Words("different numbers that pay it"),
    "exposure": Words("pips on its best hex, where the robber may come"),
    "city_pips": Words("pips of ore that its wheat can match, for cities"),
    "road_pips": Words("matching pips of wood and brick, for roads"),
    "dev_pips": Words("matching pips of sheep, wheat and ore, for cards"),
    "harbour_pips": Words("pips that it can trade at a harbour"),
    "blocked_pips": Words("pips blocked by the robber"),
    "blocked_resource": Words("resource blocked by the robber", (*_RESOURCES, "none")),
    "sites_0": Words("free sites that need no road"),
    "sites_1": Words("free sites within one road"),
    "sites_2": Words("free sites within two roads"),
    "city_site": Words("pips of its best settlement to upgrade"),
    "contested_site": Words("pips of the best site that both can reach"),
    "new_resource": Words("roads to a resource that it lacks", _DISTANCES),
    "generic_harbour": Words("roads to a 3:1 harbour", (*_DISTANCES, "has one")),
    "special_harbour": Words("pips that suit a 2:1 harbour within reach"),
    "cards": Words("cards in hand"),
    "bank_trades": Words("bank trades that its hand allows"),
    "paying_rolls": Words("rolls in 36 that pay it"),
    "lead": Words("lead in public points", shape="{:+g}"),
    "pips_lead": Words("lead in production, in pips", shape="{:+g}"),
    "way_time": _root("rolls that it would need to win from an empty hand"),
    "way_cards": _root("cards that its shortest way to win costs"),
    "time_to_win": _root("rolls that it needs to win"),
    "cards_to_win": _root("cards that it lacks to win"),
    "road_race": Words("Longest Road", _ROAD_RACE),
    "road_gain_1": Words("length that one more road adds to its longest"),
    "road_gain_2": Words("length that two more roads add to its longest"),
    "road_chance": Words("roads that would win it Longest Road", _ROADS_TO_TAKE),
    "road_risk": Words("roads with which a rival takes its Longest Road", _ROADS_TO_TAKE),
    "longest_rival_1": Words("longest road that a rival reaches with one more"),
    "longest_rival_2": Words("longest road that a rival reaches with two more"),
    "setup_worth": Words("likely worth of its production after the opening"),
    "lasting_site_1": _guessed("pips of the best site within one road that will stay free"),
    "lasting_site_2": _guessed("pips of the best site within two roads that will stay free"),
    "coming_site": _guessed("pips of the best free site near its next settlement"),
    "room_near": _guessed("free sites next to its settlements after the opening"),
    "room_far": _guessed("free sites around its settlements after the opening"),
    "crowding": _guessed("rivals' settlements next to its own after the opening"),
}
for _roads, _away in enumerate(_ROADS_AWAY):
    _WORDS[f"site_{_roads}"] = Words(f"pips of its best free site {_away}")
    _WORDS[f"safe_site_{_roads}"] = Words(f"pips of its best uncontested site {_away}")
    for _name in _RESOURCES:
        _WORDS[f"{_name}_at_site_{_roads}"] = Words(f"{_name} pips at its best site {_away}")
for _name, _purchase in _PURCHASES.items():
    _WORDS[f"{_name}_short"] = Words(f"cards missing for {_purchase}, after bank trades")
for _name in _RESOURCES:
    _WORDS |= {
        _name: Words(f"{_name} in hand"),
        f"{_name}_pips": Words(f"{_name} production, in pips"),
        f"{_name}_rate": Words(f"bank rate for {_name}", offset=SPECIAL_RATE, shape="{:g}:1"),
        f"{_name}_blocked": Words(f"{_name} pips blocked by the robber"),
        f"{_name}_at_city_site": Words(f"{_name} pips at its best settlement"),
        f"{_name}_harbour_nearness": Words(f"roads to the {_name} harbour", _DISTANCES[::-1]),
        f"{_name}_coming": _guessed(f"{_name} pips that its later placements bring"),
        f"{_name}_rolls": Words(f"rolls in 36 that pay it {_name}"),
        f"{_name}_trade_income": Words(f"pips that its {_name} buys from the bank", scale=0.5),
    }
for _card in Dev:
    _name = _card.name.lower()
    _WORDS[f"{_name}_cards"] = Words(f"{_name.replace('_', ' ')} cards in hand")


def words_of(name: str, meaning: str = "", own: bool = False) -> Words:
    """A user's feature may hide a shipped one of its name, so it takes no words from here."""
    return (not own and _WORDS.get(name)) or Words(meaning or name.replace("_", " ").strip())


def about_rival(name: str) -> tuple[int, str] | None:
    """For a net's input such as `rival_2_roads`: the rival's place in turn order, and the rest."""
    found = re.fullmatch(r"rival_([1-3])_(\w+)", name)
    return (int(found[1]), found[2]) if found else None
