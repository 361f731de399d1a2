"""Bots for the tests, as text."""

import sys

from ntuple.game.rules import Rules
from ntuple.sources.seats import SeatKeys

# It reads all that it is shown, so its games tell whether two forms of it are shown the same.
CHOOSE = """
import json, zlib

def choose(actions, position, events, seat):
    noise = zlib.crc32(json.dumps([position, events, seat], sort_keys=True).encode())
    hand = position["seats"][seat]["hand"]
    may_offer = position["phase"] == "main" and position["rules"]["trading"]
    if may_offer and noise % 7 == 0 and hand["wood"]:
        return {"kind": "offer", "give": ["wood"], "take": ["ore"]}
    builds = [each for each in actions if each["kind"] in ("city", "settlement", "buy_dev")]
    return (builds or actions)[noise % len(builds or actions)]
"""
FUNCTION = f"""{CHOOSE}
from ntuple import Action

def decide(seen):
    actions = [vars(each) for each in seen.legal_actions]
    return Action(**choose(actions, seen.position, seen.events, seen.seat))
"""
PROGRAM = f"""{CHOOSE}
import sys

for line in sys.stdin:
    asked = json.loads(line)
    if asked["type"] == "decide":
        shown = (asked[key] for key in ("legal_actions", "position", "events", "seat"))
        print(json.dumps({{"action": choose(*shown)}}), flush=True)
"""
PURE = """
def decide(seen):
    builds = [each for each in seen.legal_actions if each.kind in ("city", "settlement", "buy_dev")]
    options = builds or seen.legal_actions
    return options[seen.random.integers(len(options))]
"""
MOODY = """
import random

def decide(seen):
    return random.choice(seen.legal_actions)
"""
WATCHER = """
GAMES = []

class decide:
    def __init__(self):
        GAMES.append(self)
        self.shown = []

    def decide(self, seen):
        self.shown.append(seen)
        return seen.legal_actions[seen.random.integers(len(seen.legal_actions))]
"""


def python(name):
    """The keys of a player file that runs NAME.py as a process."""
    return {"command": [sys.executable, "-S", f"{name}.py"]}


def player(keys, rules=None):
    return SeatKeys(keys).player(rules or Rules())


def watched(bot):
    """The instances of a WATCHER."""
    return bot._decider.decide.__globals__["GAMES"]


def by_events(seen):
    """Its events show if the games of a vector are mixed up."""
    return seen.legal_actions[len(seen.events) % len(seen.legal_actions)]
