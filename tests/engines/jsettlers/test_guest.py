"""Our client, against games that `match player=v1 depth=1 audit=true` played in JSettlers."""

import contextlib
import gzip
import json
from collections import Counter, deque
from pathlib import Path
from queue import Empty

import pytest

from ntuple.analysis.review.judging import Method, SeatGame, review_seat
from ntuple.arena.hindsight import Hindsight
from ntuple.arena.rollouts.roller import Playing
from ntuple.defaults import shipped_config
from ntuple.engines.jsettlers import games
from ntuple.engines.jsettlers.connection import Inbox
from ntuple.engines.jsettlers.games import HEARD, SENT, outcome, play_game
from ntuple.engines.jsettlers.guest import Guest
from ntuple.engines.jsettlers.protocol import Message, Type
from ntuple.game.rules import Rules
from ntuple.game.transcripts import read_transcript
from ntuple.leaves.file import shipped_leaf
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings

RECORDED = json.loads(gzip.decompress(Path(__file__).with_name("recorded.json.gz").read_bytes()))
RULES = Rules(face_down_discards=True)


@pytest.fixture
def v1():
    return Search(shipped_leaf("v1"), SearchSettings(**shipped_config("search", "v1"), depth=1))


@pytest.fixture
def follow(v1, clock):
    def follow(seed, messages):
        """The guest at the end, and what it sent wherever the recorded one sent something."""
        guest, sent, waiting = Guest(games.name_of(seed), v1, RULES, seed, 0), [], []
        for line in messages:
            if line.startswith(HEARD):
                guest.hear(Message.parse(line.removeprefix(HEARD)))
            elif not line.startswith(f"{SENT}{Type.START_GAME}|") or not sent[1:]:
                if not (waiting := waiting or guest.replies()):
                    guest.think()
                    clock.now += 1
                    waiting = guest.replies()
                sent.append(SENT + waiting.pop(0))
        return guest, sent

    return follow


@pytest.mark.parametrize("record", RECORDED, ids=lambda record: record["seed"])
def test_it_follows_a_recorded_game_and_makes_the_same_moves(follow, record):
    guest, sent = follow(record["seed"], record["messages"])
    assert sent[2:] == [
        line for line in record["messages"] if line.startswith(SENT) and line not in sent[:2]
    ]
    game = outcome(guest, record["seed"])
    assert guest.over
    assert (game.differences, game.fallbacks) == ("", 0)
    for fact in ("seat", "winner", "points", "turns"):
        assert getattr(game, fact) == record[fact]
    assert read_transcript(game.transcript).states[-1]["winner"] == record["winner"]


def test_our_seat_in_a_recorded_game_can_be_reviewed(follow, v1):
    game = outcome(follow(RECORDED[0]["seed"], RECORDED[0]["messages"])[0], RECORDED[0]["seed"])
    hindsight = Hindsight(*read_transcript(game.transcript)[:3])
    playing = Playing(RULES, v1, v1.leaf, horizon=3)
    method = Method(playing, playing, choices=3, rollouts=2, checks=2, all_offers=False, seed=0)
    rows, _ = review_seat(method, SeatGame(0, game.seat, "v1", hindsight))
    kinds = Counter(row["kind"] for row in rows if row["played"])
    assert kinds["opening"] == 2 and kinds["builds"] > 5 and kinds["robber"]


def test_our_offers_and_the_robots_are_counted(follow):
    messages, prefix = RECORDED[0]["messages"], f"{Type.OFFER}|"
    game = outcome(follow(0, messages)[0], 0)
    offers, mover = Counter(), None
    for message in (Message.parse(line[len(HEARD) :]) for line in messages if line[0] == HEARD[0]):
        if message.type == Type.TURN:
            mover = message.fields[0]
        elif message.type == Type.OFFER:
            offers[message.fields[0] == mover] += 1
    assert game.offers + game.counter_offers == sum(m.startswith(SENT + prefix) for m in messages)
    assert game.offers + game.bot_offers == offers[True]
    assert min(game.offers, game.bot_offers) > 0


class Replay:
    """A connection to a recorded server, which goes on once we have said what was recorded."""

    def __init__(self, messages, clock):
        self._left, self._clock = deque(m for m in messages if m[2:6] != "1018"), clock
        self._offered_at, self.pauses = None, []

    def inbox(self, game):
        return contextlib.nullcontext(self)

    def empty(self):
        return self._left[0].startswith(SENT)

    def get(self, timeout):
        if self.empty():
            self._clock.now += timeout
            raise Empty
        text = self._left.popleft().removeprefix(HEARD)
        if text.startswith(f"{Type.OFFER}|"):
            self._offered_at = self._clock.now
        return text

    def send(self, texts):
        for text in (text for text in texts if self._left and SENT + text == self._left[0]):
            self._left.popleft()
            if Message.parse(text).type in (Type.ACCEPT, Type.REJECT):
                self.pauses.append(self._clock.now - self._offered_at)


def test_it_pauses_as_long_as_a_robot_before_each_answer(v1, clock):
    server = Replay(RECORDED[0]["messages"], clock)
    game = play_game(server, v1, RULES, 0, pause_percent=10)
    assert (game.error, game.winner) == ("", RECORDED[0]["winner"])
    assert len(set(server.pauses)) > 5
    # The recorded robots answer after us, so where we let one go first, we wait in vain.
    alone, behind = ([each for each in server.pauses if (each < 1) == key] for key in (True, False))
    assert 0.35 <= min(alone) < max(alone) <= 0.4
    assert behind


def test_an_answer_is_dropped_if_the_offer_lapses_during_the_pause(v1, clock):
    guest = Guest("game0", v1, RULES, 0, pause_percent=10)
    for line in RECORDED[0]["messages"]:
        if line.startswith(HEARD):
            guest.hear(Message.parse(line.removeprefix(HEARD)))
        elif not guest.replies():
            guest.think()
            if guest.pause_left():
                break
            guest.replies()
    assert guest.pause_left() and guest.replies() == []
    guest.hear(Message.parse(f"{Type.CLEAR_OFFER}|game0,-1"))
    clock.now += 2
    assert guest.replies() == []


def test_a_state_that_differs_from_the_hosts_is_counted(follow):
    *before, scores = RECORDED[0]["messages"]
    assert "|game0,9,5," in scores
    guest, _ = follow(0, [*before, scores.replace("|game0,9,5,", "|game0,9,1,")])
    assert outcome(guest, 0).mismatches == 1


def test_a_robot_that_loses_its_opening_placement_is_no_mismatch_of_ours(follow):
    messages = RECORDED[0]["messages"]
    placed = next(n for n, line in enumerate(messages) if f"{Type.PUT_PIECE}|" in line)
    guest, _ = follow(0, messages[:placed])
    with pytest.raises(TimeoutError, match="stalled in the opening"):
        guest.hear(Message.parse(f"{Type.CANCEL_BUILD}|game0,1"))
    assert outcome(guest, 0, "stalled").mismatches == 0


def test_a_late_acceptance_that_is_refused_does_not_bar_our_roll(follow):
    messages = RECORDED[0]["messages"]
    rolled = next(n for n, line in enumerate(messages) if line.startswith(f"{SENT}{Type.ROLL}|"))
    refusal = f"{HEARD}{Type.REJECT}|game0,{RECORDED[0]['seat']},1"
    guest, _ = follow(0, [*messages[: rolled + 1], refusal, *messages[rolled + 1 :]])
    assert guest.over and guest.restricted == follow(0, messages)[0].restricted


class Line:
    """A connection on which a game's messages have come, and no more will."""

    def __init__(self, *texts):
        self._inbox = Inbox()
        for text in texts:
            self._inbox.put(text)

    def inbox(self, game):
        return contextlib.nullcontext(self._inbox)

    def send(self, texts):
        pass


@pytest.mark.parametrize(("texts", "cause"), [([None], "server has stopped"), ([], "Timed out")])
def test_a_game_that_breaks_off_is_kept_as_not_won(v1, monkeypatch, texts, cause):
    monkeypatch.setattr(games, "_TIMEOUT_SECONDS", 0)
    game = play_game(Line(*texts), v1, RULES, 7, 0)
    assert (game.seed, game.won) == (7, False)
    assert cause in game.error
