import gzip
import json
from base64 import b64decode, b64encode
from pathlib import Path

import pytest

from ntuple.arena.play import play_games
from ntuple.errors import UserError
from ntuple.game.replay import board_of, replay
from ntuple.game.rules import Rules
from ntuple.game.transcripts import Transcriber, read_transcript
from ntuple.players.builders import Builder

FIXTURE = Path(__file__).parents[1] / "fixtures" / "transcript-1" / "transcript.txt"


def test_a_transcript_gives_back_every_state_even_one_that_our_rules_would_not_reach():
    games = play_games(Rules(players=3), [Builder("eta")] * 3, [0])
    transcriber, afters = Transcriber(board_of(games, 0)), []
    for _, move, after in replay(games, 0):
        after["road_length"][0] += after["turn"] == 20
        transcriber.add(move, after)
        afters.append(after)
    board, moves, states, guessed = read_transcript(transcriber.text())
    assert (board["key"], guessed) == (board_of(games, 0)["key"], False)
    assert (moves == games.moves).all()
    assert all(state == after for state, after in zip(states[1:], afters, strict=True))


def test_a_stored_transcript_opens_and_a_damaged_or_newer_one_is_refused():
    def changed(**keys):
        return b64encode(gzip.compress(json.dumps(content | keys).encode())).decode()

    content = json.loads(gzip.decompress(b64decode(FIXTURE.read_text())))
    end = read_transcript(FIXTURE.read_text()).states[-1]
    assert (end["winner"], end["turn"], end["points"].tolist()) == (0, 54, [10, 5, 0, 0])
    with pytest.raises(UserError, match="newer version"):
        read_transcript(changed(format=2))
    with pytest.raises(UserError, match="the robber"):
        read_transcript(changed(states=content["states"] | {"robber": [[0], [99]]}))
