"""Our client, against games that `match player=v1 depth=1 audit=true` played in JSettlers."""

import contextlib
import gzip
import json
from pathlib import Path

import pytest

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


def follow(player, seed, messages):
    """The guest at the end, and what it sent wherever the recorded one sent something."""
    guest, sent, waiting = Guest(games.name_of(seed), player, RULES, seed), [], []
    for line in messages:
        if line.startswith(HEARD):
            guest.hear(Message.parse(line.removeprefix(HEARD)))
        elif not line.startswith(f"{SENT}{Type.START_GAME}|") or not sent[1:]:
            if not (waiting := waiting or guest.replies()):
                guest.think()
                waiting = guest.replies()
            sent.append(SENT + waiting.pop(0))
    return guest, sent


@pytest.mark.parametrize("record", RECORDED, ids=lambda record: record["seed"])
def test_it_follows_a_recorded_game_and_makes_the_same_moves(v1, record):
    guest, sent = follow(v1, record["seed"], record["messages"])
    assert sent[2:] == [
        line for line in record["messages"] if line.startswith(SENT) and line not in sent[:2]
    ]
    game = outcome(guest, record["seed"])
    assert guest.over
    assert (game.differences, game.fallbacks) == ("", 0)
    for fact in ("seat", "winner", "points", "turns"):
        assert getattr(game, fact) == record[fact]
    assert read_transcript(game.transcript).states[-1]["winner"] == record["winner"]


def test_a_state_that_differs_from_the_hosts_is_counted(v1):
    *before, scores = RECORDED[0]["messages"]
    assert "|game0,9,5," in scores
    guest, _ = follow(v1, 0, [*before, scores.replace("|game0,9,5,", "|game0,9,1,")])
    assert outcome(guest, 0).mismatches == 1


def test_a_robot_that_loses_its_opening_placement_is_no_mismatch_of_ours(v1):
    messages = RECORDED[0]["messages"]
    placed = next(n for n, line in enumerate(messages) if f"{Type.PUT_PIECE}|" in line)
    guest, _ = follow(v1, 0, messages[:placed])
    with pytest.raises(TimeoutError, match="stalled in the opening"):
        guest.hear(Message.parse(f"{Type.CANCEL_BUILD}|game0,1"))
    assert outcome(guest, 0, "stalled").mismatches == 0


def test_a_late_acceptance_that_is_refused_does_not_bar_our_roll(v1):
    messages = RECORDED[0]["messages"]
    rolled = next(n for n, line in enumerate(messages) if line.startswith(f"{SENT}{Type.ROLL}|"))
    refusal = f"{HEARD}{Type.REJECT}|game0,{RECORDED[0]['seat']},1"
    guest, _ = follow(v1, 0, [*messages[: rolled + 1], refusal, *messages[rolled + 1 :]])
    assert guest.over and guest.restricted == follow(v1, 0, messages)[0].restricted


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
    game = play_game(Line(*texts), v1, RULES, 7)
    assert (game.seed, game.won) == (7, False)
    assert cause in game.error
