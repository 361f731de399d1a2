"""One game of a match, over a connection."""

import time
import traceback
from dataclasses import dataclass, replace
from queue import Empty

from ntuple.engines.interface import MatchGame
from ntuple.engines.jsettlers.connection import Connection, Inbox
from ntuple.engines.jsettlers.guesses import Disagreement
from ntuple.engines.jsettlers.guest import Guest
from ntuple.engines.jsettlers.protocol import Message
from ntuple.engines.jsettlers.table import Table
from ntuple.game.actions import Kind, first_of
from ntuple.game.board import new_board
from ntuple.game.rules import Rules
from ntuple.game.state import all_points
from ntuple.players.interface import Player
from ntuple.players.seat import SeatedPlayer

HEARD, SENT = "< ", "> "
_START_AGAIN_SECONDS = 0.5
_PATIENCE_SECONDS = 20.0  # for an answer to our offer; a robot's whole pause is 4
_TIMEOUT_SECONDS = 90.0  # of silence; the server ends a stalled robot's turn within 13


@dataclass(frozen=True)
class JSettlersGame(MatchGame):
    differences: str = ""  # a line for each, behind `mismatches`
    messages: tuple[str, ...] = ()  # in order, each after HEARD or SENT


def name_of(seed: int) -> str:
    return f"game{seed}"


def rehearse(player: Player, rules: Rules) -> None:
    """Compile what a game needs, since the server would not wait for that."""
    board = new_board(rules, 0)
    seated = SeatedPlayer(player, board, 0, 0, endless_bank=True)
    table = Table(board, 0, seated.witness)
    table.play(Kind.SETTLEMENT, first_of(seated.decide(table.state)))


def play_game(
    connection: Connection, player: Player, rules: Rules, seed: int, pause_percent: int
) -> JSettlersGame:
    started, error = time.thread_time(), ""
    guest = Guest(name_of(seed), player, rules, seed, pause_percent)
    messages: list[str] = []
    with connection.inbox(name_of(seed)) as inbox:
        try:
            _converse(guest, connection, inbox, messages)
        except (TimeoutError, ConnectionError) as stop:
            error = str(stop)
        except Disagreement as disagreement:
            error = f"Our state cannot follow the host's: {disagreement}."
            guest.mirror.differences.append((int(guest.mirror.table.state.turn), error))
        except Exception:
            error = traceback.format_exc()
    connection.send([guest.farewell()])
    game = replace(outcome(guest, seed, error), messages=tuple(messages))
    return replace(game, cpu_seconds=time.thread_time() - started)


def outcome(guest: Guest, seed: int, error: str = "") -> JSettlersGame:
    game = JSettlersGame(seed, error=error)
    if not guest.started:
        return game
    mirror, table = guest.mirror, guest.mirror.table
    if not error:
        game = replace(game, winner=mirror.winner, transcript=table.transcript(mirror.winner))
    return replace(
        game,
        seat=table.me,
        won=game.winner == table.me,
        points=all_points(table.state, table.me),
        turns=int(table.state.turn),
        decisions=guest.decisions,
        restricted=guest.restricted,
        fallbacks=guest.fallbacks,
        mismatches=len({turn for turn, _ in mirror.differences}),
        illegal_moves=mirror.failed_builds,
        offers=mirror.offers[table.me],
        counter_offers=mirror.counter_offers[table.me],
        bot_offers=sum(mirror.offers) - mirror.offers[table.me],
        differences="\n".join(f"turn {turn}: {text}" for turn, text in mirror.differences),
    )


def _converse(guest: Guest, connection: Connection, inbox: Inbox, messages: list[str]) -> None:
    """Whatever has come in while our player thought is heard before its reply goes out."""
    silence = 0.0
    while not guest.over:
        if inbox.empty():
            if not (replies := guest.replies()):
                guest.think()
                if not inbox.empty():
                    continue
                replies = guest.replies()
            if replies:
                messages += [SENT + text for text in replies]
                connection.send(replies)
        wait = _PATIENCE_SECONDS if guest.seated else _START_AGAIN_SECONDS
        pause = guest.pause_left()
        try:
            text = inbox.get(timeout=wait if pause is None else pause)
        except Empty:
            if pause is not None:
                continue
            if (silence := silence + wait) >= _TIMEOUT_SECONDS:
                raise TimeoutError(
                    f"Timed out: the server sent nothing for {silence:g} s."
                ) from None
            guest.lose_patience()
            continue
        if text is None:
            raise ConnectionError("The server has stopped.")
        silence *= not guest.seated
        messages.append(HEARD + text)
        guest.hear(Message.parse(text))
