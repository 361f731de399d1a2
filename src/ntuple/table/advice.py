"""A hint. All of it follows from what the seat to act knows, and none of it from the seed."""

import threading
from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from ntuple.analysis.results import fields_of
from ntuple.analysis.rollouts import rolled_out
from ntuple.arena.endings import TurnEnder
from ntuple.arena.minds import Minds
from ntuple.arena.rollouts.roller import Line, Playing, Roller, Standpoint
from ntuple.arena.rollouts.sample import deal
from ntuple.belief.interface import EXPECTATION, Belief, expect_hands
from ntuple.belief.ranges import hand_ranges, turn_up
from ntuple.compiler.jit import Record as Compiled
from ntuple.compiler.jit import jit, new_record
from ntuple.errors import UserError
from ntuple.game.action_codes import code_of
from ntuple.game.actions import Kind, kind_of
from ntuple.game.board import Board
from ntuple.game.cards import FULL_DECK, Dev, count, total
from ntuple.game.legal import MAX_ACTIONS, is_legal
from ntuple.game.moves import apply_move
from ntuple.game.rules import Rules
from ntuple.game.state import STATE, State, observe
from ntuple.leaves.why.judge import Endings, Judge
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings
from ntuple.table.course import TableGame
from ntuple.table.saved import Record
from ntuple.table.seen import Json

_CHOICES, _REASONS = 4, 3
_LEAST_GAIN = 5e-4  # of a reason that is worth reading
_WORLDS = 3  # in which each choice's turn is ended, for its reasons
_MOST_ENDINGS = 30  # of a choice; every one is compared with every one of another
_MOST_CARDS = 20  # with more, ending a turn so many times would take seconds
_HORIZON = 9
ROLLOUT_OFFERS = 2
"""In the turn at hand. Somebody waits for these rollouts, and haggling would take most of that."""
_SEED = 0


class Adviser:
    """For one set of rules. Rollouts take seconds, so a plain hint does not wait for them."""

    def __init__(self, rules: Rules, judge: Search) -> None:
        settings = replace(judge.settings, belief="tracker", explore=0.0)
        self._search, self._spare = replace(judge, settings=settings), list[Minds]()
        roller = Search(judge.leaf, SearchSettings(depth=1, offers=ROLLOUT_OFFERS))
        self._playing = Playing(rules, roller, judge.leaf, _HORIZON, trading=False)
        silent = Search(judge.leaf, replace(settings, depth=1, offers=0))
        self._ending = Roller(replace(self._playing, player=silent))
        self._end = TurnEnder(self._ending.work.table, self._ending.work.board, stops_at_roll=True)
        self._judge, self._lock = Judge(judge.leaf), threading.Lock()
        self._rolling = threading.Lock()

    def hint(self, record: Record, rollouts: int = 0, open_hands: Sequence[int] = ()) -> Json:
        """For the end of a record. The seat to act also knows the resources of `open_hands`."""
        with self._lock:
            game = self._game(record)
            if game.over:
                raise UserError("The game is over.")
            at = game.standpoint()
            for seat in open_hands:
                turn_up(at.belief, seat, at.state["hand"][seat])
            candidates = game.candidates()[:_CHOICES]
            lines = [[code_of(action) for action in each.actions] for each in candidates]
            choices: list[Json] = [
                {
                    "actions": [*map(fields_of, each.actions)],
                    "words": each.words,
                    "value": each.value,
                }
                for each in candidates
            ]
            for choice, reasons in zip(choices, self._reasons(at, lines), strict=True):
                choice["reasons"] = reasons
        if rollouts:
            own = [_own_part(at, line) for line in lines]
            with self._rolling:
                results = rolled_out(self._playing, at, own, rollouts, _SEED, drop=True)
            for choice, each in zip(choices, results, strict=True):
                choice["rolled"] = {"value": each.value, "behind": asdict(each.behind)}
        return {"seat": game.seat, "choices": choices, "hands": _counted_hands(at)}

    def _game(self, record: Record) -> TableGame:
        """The search goes through this turn's offers itself, so that it haggles on from them."""
        moves = record.moves
        ends = (at + 1 for at in reversed(range(len(moves))) if moves[at] == Kind.END_TURN)
        start = next(ends, 0)
        game = TableGame.after(record, moves[:start], self._search, _SEED, self._spare)
        asks = self._search.settings.offers
        for move in moves[start:]:
            if kind_of(move) == Kind.OFFER and game.seat == record.seat and asks:
                asks -= 1
                game.suggest()
            game.follow(move)
        return game

    def _reasons(self, at: Standpoint, lines: Sequence[Line]) -> list[list[Json]]:
        """For each choice but the first, what the leaf holds against it, beside the first."""
        if len(lines) < 2 or total(at.state["hand"][at.state["mover"]]) > _MOST_CARDS:
            return [[] for _ in lines]
        best, *others = (self._endings(at, line) for line in lines)
        found: list[list[Json]] = [[]]
        for other in others:
            reasons = self._judge.reasons(at.board, int(at.state["actor"]), best, other)
            telling = [each for each in reasons if each.first and abs(each.gain) >= _LEAST_GAIN]
            found.append([vars(each) for each in telling[:_REASONS]])
        return found

    def _endings(self, at: Standpoint, line: Line) -> Endings:
        work, found = self._ending.work, []
        for world in range(_WORLDS):
            deal(work, *at, world)
            found.append(self._end(_own_part(at._replace(state=work.table.state), line, True)))
        states, chances = (np.concatenate(parts) for parts in zip(*found, strict=True))
        likeliest = np.argsort(-chances, kind="stable")[:_MOST_ENDINGS]
        return Endings(states[likeliest], chances[likeliest] / chances[likeliest].sum())


def _own_part(at: Standpoint, line: Line, checked: bool = False) -> Line:
    """As far as a roll. If `checked`, also only as far as it is legal with the cards of `at`."""
    state, scratch = at.state.copy(), np.empty(MAX_ACTIONS, np.int64)
    for made, code in enumerate(line):
        if checked and not is_legal(at.board, state, code, scratch):
            return line[:made]
        if kind_of(code) in (Kind.ROLL, Kind.ROBBER, Kind.BUY_DEV):
            return line[: made + 1]
        apply_move(at.board, state, code)
    return line


def _counted_hands(at: Standpoint) -> list[Json]:
    """By seat, what the card tracker makes of its resources, and its mean of point cards."""
    seen, expected = new_record(STATE), new_record(EXPECTATION)
    _expect(at.belief, at.board, at.state, seen, expected)
    fewest, most = np.zeros((2, *expected["cards"].shape), np.int64)
    hand_ranges(at.belief, fewest, most)
    unseen = FULL_DECK - int(seen["played"]) - int(seen["dev"][seen["actor"]])
    point_share = count(unseen, Dev.POINT) / max(total(unseen), 1)
    return [
        {
            "mean": expected["cards"][seat].round(3).tolist(),
            "fewest": fewest[seat].tolist(),
            "most": most[seat].tolist(),
            "points": total(seen["dev"][seat]) * point_share,
        }
        for seat in range(at.board["players"])
    ]


@jit
def _expect(belief: Belief, board: Board, state: State, seen: State, expected: Compiled) -> None:
    observe(board, state, belief.seat, seen)
    expect_hands(belief.expect, (belief, board, seen, expected))
