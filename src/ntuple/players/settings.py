"""The settings of the search. This module stays free of Numba, so that configs load quickly."""

from dataclasses import dataclass

from ntuple.errors import UserError
from ntuple.game.rules import check_range

MAX_WORLDS = 16
MAX_SCENARIOS = 16
MAX_CHOICES = 12
MAX_ROBBER_MOVES = 54
MAX_SHORTLISTED_ROADS = 12


@dataclass(frozen=True)
class SearchSettings:
    # Own turns looked at: 1 plans this turn; 2 adds the rivals' round and the next own turn.
    depth: int = 2
    # Where hidden cards are sampled from: "tracker" (exact) or "counts" (public counts only).
    belief: str = "tracker"
    # Hidden worlds sampled for a decision, and at depth 2 the dice scenarios in each.
    worlds: int = 4
    scenarios: int = 2
    # Depth 2 looks at so many choices at most, if their odds are within this share of the best.
    choices: int = 3
    margin: float = 0.1
    # The weight of what depth 2 finds, against the value at depth 1.
    blend: float = 0.5
    # The lengths of the shortlists.
    robber_moves: int = 4
    roads: int = 4
    opening_sites: int = 14
    # Offers to the table in one turn.
    offers: int = 2
    # The usual length of a game, in turns of all players; `block_leader` starts at two thirds.
    usual_turns: int = 72
    # The chance that a decision explores, and the most log-odds by which it then misjudges.
    explore: float = 0.0
    explore_noise: float = 0.5

    def __post_init__(self) -> None:
        limits = {
            "depth": (1, 2),
            "worlds": (1, MAX_WORLDS),
            "scenarios": (1, MAX_SCENARIOS),
            "choices": (1, MAX_CHOICES),
            "margin": (0, 1),
            "blend": (0, 1),
            "robber_moves": (1, MAX_ROBBER_MOVES),
            "roads": (1, MAX_SHORTLISTED_ROADS),
            "opening_sites": (1, 54),
            "offers": (0, 2),
            "usual_turns": (0, 5000),
            "explore": (0, 1),
            "explore_noise": (0, 10),
        }
        for name, (low, high) in limits.items():
            check_range(f"search.{name}", getattr(self, name), low, high)
        if self.belief not in ("tracker", "counts"):
            raise UserError(f"search.belief is {self.belief!r}; it must be tracker or counts.")
