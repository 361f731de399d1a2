"""The settings of the search. This module stays free of Numba, so that configs load quickly."""

from dataclasses import dataclass

from ntuple.defaults import shipped_config
from ntuple.errors import UserError
from ntuple.game.rules import Rules, check_range

MAX_WORLDS = 16
MAX_SCENARIOS = 16
MAX_SAMPLES = MAX_WORLDS * MAX_SCENARIOS
RACE_BATCH = 12
"""Samples between two judgements of which choices are behind."""
MAX_CHOICES = 12
MAX_TURN_OFFERS = 32
MAX_TRADE_CARDS = 3
_QUICK_OFFERS = 2
MAX_ROBBER_MOVES = 54
MAX_SHORTLISTED_ROADS = 12
_DEFAULTS = shipped_config("search")

_OF_SAMPLES = ("scenarios", "blend", "sureness")
_OF_DEPTH_2 = (*_OF_SAMPLES, "choices", "margin", "opening_choices", "rollout_turns", "horizon")
_OF_TRADES = (
    *("offers", "haggles", "trade_cards", "guards", "accepts", "counters", "trade_margin"),
    *("outbids", "card_worth", "partner_model", "collectors", "prunes_trades"),
    *("holds_out", "last_margin"),
)


@dataclass(frozen=True)
class SearchSettings:
    """conf/search/default.yaml explains each."""

    depth: int = 2  # own turns looked at; a config gives it beside the leaf
    belief: str = _DEFAULTS["belief"]
    worlds: int = _DEFAULTS["worlds"]
    scenarios: int = _DEFAULTS["scenarios"]
    choices: int = _DEFAULTS["choices"]
    margin: float = _DEFAULTS["margin"]
    blend: float = _DEFAULTS["blend"]
    sureness: float = _DEFAULTS["sureness"]
    opening_choices: int = _DEFAULTS["opening_choices"]
    rollout_turns: int = _DEFAULTS["rollout_turns"]
    horizon: int = _DEFAULTS["horizon"]
    finishes_setup: bool = _DEFAULTS["finishes_setup"]
    robber_moves: int = _DEFAULTS["robber_moves"]
    plans_robber_once: bool = _DEFAULTS["plans_robber_once"]
    prunes_plans: bool = _DEFAULTS["prunes_plans"]
    prunes_trades: bool = _DEFAULTS["prunes_trades"]
    roads: int = _DEFAULTS["roads"]
    opening_sites: int = _DEFAULTS["opening_sites"]
    offers: int = _DEFAULTS["offers"]
    haggles: bool = _DEFAULTS["haggles"]
    trade_cards: int = _DEFAULTS["trade_cards"]
    trade_margin: float = _DEFAULTS["trade_margin"]
    last_margin: float = _DEFAULTS["last_margin"]
    card_worth: float = _DEFAULTS["card_worth"]
    guards: bool = _DEFAULTS["guards"]
    holds_out: bool = _DEFAULTS["holds_out"]
    outbids: bool = _DEFAULTS["outbids"]
    accepts: bool = _DEFAULTS["accepts"]
    counters: bool = _DEFAULTS["counters"]
    partner_model: bool = _DEFAULTS["partner_model"]
    collectors: float = _DEFAULTS["collectors"]
    usual_turns: int = _DEFAULTS["usual_turns"]
    explore: float = _DEFAULTS["explore"]
    explore_noise: float = _DEFAULTS["explore_noise"]

    def __post_init__(self) -> None:
        limits = {
            "depth": (1, 2),
            "worlds": (1, MAX_WORLDS),
            "scenarios": (1, MAX_SCENARIOS),
            "choices": (1, MAX_CHOICES),
            "margin": (0, 1),
            "blend": (0, 1),
            "collectors": (0, 1),
            "sureness": (0, 10),
            "opening_choices": (0, MAX_CHOICES),
            "rollout_turns": (0, 1_000_000),
            "horizon": (1, 1000),
            "robber_moves": (1, MAX_ROBBER_MOVES),
            "roads": (1, MAX_SHORTLISTED_ROADS),
            "opening_sites": (1, 54),
            "offers": (0, MAX_TURN_OFFERS),
            "trade_cards": (1, MAX_TRADE_CARDS),
            "trade_margin": (0, 1),
            "last_margin": (0, 1),
            "card_worth": (0, 1),
            "usual_turns": (0, 5000),
            "explore": (0, 1),
            "explore_noise": (0, 10),
        }
        for name, (low, high) in limits.items():
            check_range(f"search.{name}", getattr(self, name), low, high)
        if self.belief not in ("tracker", "counts"):
            raise UserError(f"search.belief is {self.belief!r}; it must be tracker or counts.")
        if self.offers > _QUICK_OFFERS and not self.haggles:
            raise UserError(
                f"search.offers is {self.offers}, and without search.haggles a turn has at most "
                f"{_QUICK_OFFERS}."
            )

    def idle(self, name: str, rules: Rules) -> str | None:
        """Why no value of this setting can change a move while the others stay; else None."""
        haggles = self.haggles and self.offers > 0
        answers = self.accepts or self.counters
        samples = self.worlds * self.scenarios
        rolls_out = self.rollout_turns > 0
        cases = (
            (_OF_DEPTH_2, self.depth == 1, "it acts at depth 2, and the depth is 1"),
            (
                (*_OF_SAMPLES, "choices", "margin", "opening_choices"),
                self.explore == 1,
                "search.explore is 1, and a decision that explores stays at depth 1",
            ),
            (
                ("depth",),
                self.explore == 1 and not rolls_out,
                "search.explore is 1, and a decision that explores stays at depth 1",
            ),
            (
                (*_OF_SAMPLES, "margin"),
                self.choices == 1,
                "search.choices is 1, which leaves depth 2 nothing to compare",
            ),
            (
                ("depth",),
                self.choices == 1 and self.opening_choices <= 1 and not rolls_out,
                "search.choices is 1, which leaves depth 2 nothing to compare",
            ),
            (
                ("opening_choices",),
                self.opening_sites == 1,
                "search.opening_sites is 1, which leaves depth 2 no sites to compare",
            ),
            (
                ("scenarios", "sureness"),
                self.blend == 0,
                "search.blend is 0, so the samples count for nothing",
            ),
            (
                ("sureness",),
                samples <= RACE_BATCH,
                f"it saves samples after the first {RACE_BATCH}, "
                f"and search.worlds times search.scenarios is {samples}",
            ),
            (("horizon",), not rolls_out, "search.rollout_turns is 0"),
            (("finishes_setup",), self.depth > 1, "depth 2 finishes the setup in any case"),
            (("finishes_setup",), not rules.trading, "it acts only in games with player trades"),
            (("finishes_setup",), self.opening_sites == 1, "search.opening_sites is 1"),
            (("finishes_setup",), self.explore == 1, "search.explore is 1"),
            (("plans_robber_once",), self.robber_moves == 1, "search.robber_moves is 1"),
            (_OF_TRADES, not rules.trading, "it acts on player trades, and those are off"),
            (("haggles", "guards"), self.offers == 0, "it acts on offers, and search.offers is 0"),
            (
                ("trade_margin", "card_worth"),
                self.offers == 0 and not answers,
                "the player neither offers, accepts nor counters",
            ),
            (
                ("holds_out",),
                self.offers < 3,
                "it needs three offers a turn: the countered one, a better one and the last",
            ),
            (("outbids", "last_margin"), not answers, "the player neither accepts nor counters"),
            (("outbids",), rules.players == 2, "of two players, neither has anybody to outbid"),
            (
                ("partner_model",),
                not haggles and not answers,
                "the player neither haggles, accepts nor counters",
            ),
            (
                ("trade_cards", "collectors"),
                not haggles and not self.counters,
                "the player neither haggles nor counters",
            ),
            (
                ("collectors",),
                not haggles and not self.partner_model,
                "the player neither haggles nor has search.partner_model",
            ),
            (("explore_noise",), self.explore == 0, "search.explore is 0, so no decision explores"),
            (
                ("explore",),
                self.explore_noise == 0 and self.depth == 1,
                "search.explore_noise is 0, so exploring misjudges nothing",
            ),
        )
        for names, holds, reason in cases:
            if holds and name in names:
                return reason
        return None
