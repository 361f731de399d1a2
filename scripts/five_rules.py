"""Measure how often the five rules miss a deduction that the exact card tracker makes.

Builders play; each game is then followed twice from each view, exactly and by the rules alone.
A miss is a player and resource whose exact minimum is higher, or exact maximum lower. It counts at
every event for as long as it lasts.
"""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from ntuple.arena.play import play_games
from ntuple.belief import events
from ntuple.belief.engine import SEARCH_CAP
from ntuple.belief.export import SEAT_NAMES, game_events
from ntuple.belief.tracker import Tracker
from ntuple.game.rules import Rules
from ntuple.players.builders import Builder

AMPLE_WORLDS = 1_000_000
RULES_ALONE = 0


@dataclass
class Tally:
    """One row for each log: how many of its events were of each sort."""

    rows: list[np.ndarray] = field(default_factory=list)
    worlds: list[int] = field(default_factory=list)

    def follow(self, log: Iterable[events.Event]) -> None:
        exact, rules = Tracker(SEAT_NAMES, AMPLE_WORLDS), Tracker(SEAT_NAMES, RULES_ALONE)
        row = np.zeros(4, int)
        for event in log:
            if isinstance(event, events.Start | events.Roll | events.PlayDev):
                continue
            exact.observe(event)
            rules.observe(event)
            if not exact.hands.worlds:
                raise SystemExit(f"A game has more than {AMPLE_WORLDS:,} worlds.")
            sure = (rules.hands.fewest() < exact.hands.fewest()).any()
            ruled_out = (rules.hands.most() > exact.hands.most()).any()
            row += [1, sure or ruled_out, sure, ruled_out]
            self.worlds.append(exact.hands.worlds)
        self.rows.append(row)

    def cells(self) -> list[str]:
        rows, worlds = np.array(self.rows), np.array(self.worlds)
        shares = [*rows[:, 1:].sum(axis=0) / len(worlds), (rows[:, 1] > 0).mean()]
        return [
            f"{len(worlds):,}",
            *(f"{share:.1%}" for share in shares),
            f"{np.median(worlds):,.0f} / {worlds.mean():,.0f} / {worlds.max():,}",
            f"{(worlds > SEARCH_CAP).mean():.2%}",
        ]


def face_down(log: Iterable[events.Event]) -> Iterator[events.Event]:
    for event in log:
        if isinstance(event, events.Discard) and event.cards:
            yield events.Discard(player=event.player, count=sum(event.cards.values()))
        else:
            yield event


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="seeds from 0 (default: 200)")
    count = parser.parse_args().games
    if count < 1:
        parser.error("--games must be at least 1")
    games = play_games(Rules(), [Builder("fast"), Builder("eta")] * 2, range(count))
    player, spectator, blind = Tally(), Tally(), Tally()
    for index in range(count):
        player.follow(game_events(games, index, observer=index % len(SEAT_NAMES)))
        public = list(game_events(games, index, observer=None))
        spectator.follow(public)
        blind.follow(face_down(public))
    headings = ["View", "Events", "Any miss", "Sure card missed", "Maximum too high"]
    headings += ["Games with a miss", "Worlds: median / mean / most", f"Over {SEARCH_CAP:,} worlds"]
    views = {"a player": player, "a spectator": spectator, "a spectator, discards face down": blind}
    rows = [[view, *tally.cells()] for view, tally in views.items()]
    for row in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
