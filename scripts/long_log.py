"""Print a spectator's log of any length, to measure `ntuple track` on.

It is games of builders, end to end. Everyone spends all their cards between games, and
development cards are paid for but not drawn, since one deck would run out.
"""

import argparse
import itertools
from collections.abc import Iterator

from ntuple.arena.play import play_games
from ntuple.belief import events
from ntuple.belief.events import RESOURCE_NAMES
from ntuple.belief.export import SEAT_NAMES, move_events
from ntuple.belief.log import format_event
from ntuple.game.cards import DEV_COST, Cards, unpack
from ntuple.game.replay import replay
from ntuple.game.rules import Rules
from ntuple.players.builders import Builder


def spend(player: str, cards: Cards) -> events.Spend:
    return events.Spend(player=player, cards=dict(zip(RESOURCE_NAMES, unpack(cards), strict=True)))


def endless_log() -> Iterator[events.Event]:
    yield events.Start(players=list(SEAT_NAMES))
    for seed in itertools.count():
        game = play_games(Rules(), [Builder("fast"), Builder("eta")] * 2, [seed])
        for before, move, after in replay(game, 0):
            for event in move_events(game.rules, before, move, after, None):
                if isinstance(event, events.BuyDev):
                    yield spend(event.player, DEV_COST)
                elif not isinstance(event, events.PlayDev):
                    yield event
        yield from map(spend, SEAT_NAMES, after["hand"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("events", type=int)
    for event in itertools.islice(endless_log(), max(parser.parse_args().events, 0)):
        print(format_event(event))


if __name__ == "__main__":
    main()
