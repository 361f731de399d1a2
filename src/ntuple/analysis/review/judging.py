"""Rolling out one seat's decisions in one game.

The best of several noisy values flatters. So some rollouts choose, and fresh ones check. How many
check depends on the first alone, which leaves every checked value without bias.
"""

import json
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ntuple.analysis.departures.situations import situation
from ntuple.analysis.position import position_of
from ntuple.analysis.results import fields_of
from ntuple.analysis.review.decisions import Follower, kind_of_decision, outcome_of_line, spans_of
from ntuple.analysis.review.endings import ENDING, states_of, values_by
from ntuple.arena.endings import TurnEnder
from ntuple.arena.hindsight import Hindsight
from ntuple.arena.rollouts.roller import Dropping, Line, Playing, Roller, Standpoint
from ntuple.arena.rollouts.sample import deal
from ntuple.belief.export import SEAT_NAMES
from ntuple.game.action_codes import named
from ntuple.game.move_words import MoveWords
from ntuple.game.soundness import Inspector
from ntuple.game.state import Phase
from ntuple.game.streams import draw
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings
from ntuple.statistics.intervals import Mean

_DROPPING = Dropping(batch=8, sureness=2.0, trifle=0.001)
_MISJUDGEMENT = 0.015  # by about so much a leaf misses the gap between two choices
_USUAL_SPREAD = 0.03  # of that gap, from one rollout to the next
_FEWEST_CHECKS, _MOST_CHECKS = 0.5, 4.0  # as multiples of the usual number
_PAIR_CHECKS = 4  # times as many for the played choice and a preferred one, whose gap is the loss
_WORLDS = 4  # in which each choice's turn is ended, for a leaf to judge
_LISTING, _ENDING, _CHOOSING, _CHECKING, _CHECKING_PAIR = range(5)

Row = dict[str, Any]


@dataclass(frozen=True)
class Method:
    checking: Playing
    choosing: Playing
    choices: int  # at most, besides the one that was played
    rollouts: int
    checks: int
    all_offers: bool
    seed: int


class SeatGame(NamedTuple):
    number: int  # of the game
    seat: int
    player: str
    game: Hindsight


class Reviewed(NamedTuple):
    rows: list[Row]  # one for each choice
    endings: np.ndarray  # of ENDING


def review_seat(method: Method, seat_game: SeatGame) -> Reviewed:
    number, seat, player, game = seat_game
    judge, rules = _Judge(method), method.checking.rules
    follower, words = Follower(judge.search, game, seat), MoveWords(game.board, SEAT_NAMES)
    rows, kept = list[Row](), [np.zeros(0, ENDING)]
    for span in spans_of(game, seat, method.all_offers):
        key = draw(draw(method.seed, number), span.start)
        lines = follower.choices(span, method.choices, draw(key, _LISTING))
        at = follower.advance(span.start)
        if len(lines) < 2 or (endings := judge.endings(at, lines, draw(key, _ENDING))) is None:
            continue
        priors = values_by(method.checking.leaf, at.board, endings, endings["option"])
        preferred, checked = judge.roll_out(at, lines, priors, key)
        shared = {"game": number, "seat": seat, "player": player, "move": span.start}
        shared |= {
            "turn": int(at.state["turn"]),
            "kind": kind_of_decision(at.state, lines[0], lines[preferred]),
            "stage": situation(rules, at.state, (lines[0][0], lines[0][0]))["stage"],
            "position": json.dumps(position_of(rules, 0, at.board, at.state)),
        }
        for option, (line, values) in enumerate(zip(lines, checked, strict=True)):
            gain = Mean.of(values - checked[0][: len(values)])
            own = {
                "option": option,
                "choice": "; ".join(map(words, line)),
                "actions": json.dumps([fields_of(named(move)) for move in line]),
                "played": option == 0,
                "preferred": option == preferred,
                "search_value": priors[option],
                "rollout_value": np.clip(checked[0].mean() + gain.value, 0, 1),
                "gain": gain.value,
                "gain_error": gain.error,
                "rollouts": gain.samples,
            }
            rows.append(shared | own)
        # Before the roll a rule decides whether to play a knight, so that tells nothing of a leaf.
        if at.state["phase"] != Phase.BEFORE_ROLL:
            endings["move"] = span.start
            kept.append(endings)
    return Reviewed(rows, np.concatenate(kept))


class _Judge:
    def __init__(self, method: Method) -> None:
        playing = method.checking
        settings = getattr(playing.player, "settings", SearchSettings())
        settings = replace(settings, depth=1, belief="tracker", explore=0.0)
        self.search = Search(playing.leaf, settings)
        """It lists the choices and ends their turns, even if the judge has no search."""
        silent = Search(playing.leaf.fast_leaf, replace(settings, offers=0))
        self._ending = Roller(replace(playing, player=silent))
        self._end = TurnEnder(self._ending.work.table, self._ending.work.board, stops_at_roll=True)
        self._choosing, self._checking = Roller(method.choosing), Roller(playing)
        self._method = method

    def endings(self, at: Standpoint, lines: list[Line], key: int) -> np.ndarray | None:
        """Where each line's turn may end. None if no deal of the hidden cards allows them all.

        A bank that takes cards face down may lack some, and another engine's may be endless.
        """
        world, found, worlds = self._ending.work.table.state, [], 0
        for number in range(_WORLDS):
            deal(self._ending.work, *at, draw(key, number))
            allowed = (outcome_of_line(at.board, world, line) for line in lines)
            if at.board["face_down_discards"] and not all(allowed):
                continue
            worlds += 1
            for option, line in enumerate(lines):
                states, chances = self._end(line)
                part = np.zeros(len(states), ENDING)
                part["option"], part["state"], part["chance"] = option, states, chances
                found.append(part)
        if not found:
            return None
        endings = np.concatenate(found)
        endings["seat"], endings["chance"] = at.state["actor"], endings["chance"] / worlds
        return endings if Inspector(at.board).are_sound(states_of(endings)) else None

    def roll_out(
        self, at: Standpoint, lines: list[Line], priors: np.ndarray, key: int
    ) -> tuple[int, list[np.ndarray]]:
        """The line that is preferred, and each line's checks."""
        method, race = self._method, self._checking.race
        first, *others = self._choosing.race(
            at, lines, method.rollouts, draw(key, _CHOOSING), _DROPPING
        )
        gaps = [Mean.of(values - first[: len(values)]) for values in others]
        preferred = _preferred(gaps, priors[1:] - priors[0])
        # Neyman's allocation: a sum is known best if each term's samples go by its spread.
        spread = np.sqrt(np.mean([gap.error**2 * gap.samples for gap in gaps]))
        share = np.clip(spread / _USUAL_SPREAD, _FEWEST_CHECKS, _MOST_CHECKS)
        checks = max(round(method.checks * share), 2)
        checked = race(at, lines, checks, draw(key, _CHECKING))
        if preferred:
            pair, more = [lines[0], lines[preferred]], (_PAIR_CHECKS - 1) * checks
            further = race(at, pair, more, draw(key, _CHECKING_PAIR))
            for option, values in zip((0, preferred), further, strict=True):
                checked[option] = np.concatenate([checked[option], values])
        return preferred, checked


def _preferred(gaps: list[Mean], priors: np.ndarray) -> int:
    """The rollouts' gap to the played choice and the leaf's each count by their precision."""
    trust = np.array([_MISJUDGEMENT**2 / (_MISJUDGEMENT**2 + gap.error**2) for gap in gaps])
    expected = trust * [gap.value for gap in gaps] + (1 - trust) * priors
    return int(np.argmax([_DROPPING.trifle, *expected]))
