"""The table over HTTP, on loopback. It answers only its own host name and origin."""

import json
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar

from flask import Flask, Response, abort, request
from pydantic import Field
from werkzeug.exceptions import HTTPException
from werkzeug.serving import WSGIRequestHandler, make_server

from ntuple.analysis.pieces import BrokenRule
from ntuple.analysis.setting_up import set_up
from ntuple.configs.schema import Config, parse
from ntuple.errors import UserError
from ntuple.game.named_actions import Action
from ntuple.report.html import encode, render
from ntuple.table.room import OutOfDate, Room
from ntuple.table.saved import Seat, Whole
from ntuple.table.seen import Json

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 32_768
_PATIENCE = 20  # seconds for which a page's question after news stays open
_MOST_DISCARDS = 48
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # the page holds the rest of its policy
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
Asked = TypeVar("Asked", bound=Config)


class _At(Config):
    stamp: str


class _Action(Config):
    kind: str
    vertex: Whole | None = None
    ends: tuple[Whole, Whole] | None = None
    tile: Whole | None = None
    seat: Seat | None = None
    give: tuple[str, ...] = ()
    take: tuple[str, ...] = ()


class _Move(_At):
    actions: Annotated[list[_Action], Field(min_length=1, max_length=_MOST_DISCARDS)]
    declining: bool = False


class _Hint(_At):
    rolled: bool = False


class _Position(Config):
    position: dict[str, Any]
    rolled: bool = False


class _NewGame(Config):
    position: dict[str, Any] | None = None
    seat: Seat = 0


class _GoBack(Config):
    number: Whole


def application(room: Room) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES, TRUSTED_HOSTS=[HOST, "localhost"])
    page = encode(render("play.html", page={"title": "ntuple play"}))

    def view(known: str = "", patience: float = 0) -> Response:
        return Response(room.view(known, patience), mimetype="application/json")

    @app.before_request
    def refuse_other_sites() -> None:
        own = f"http://{request.host}"
        if request.headers.get("Origin", own) != own:
            abort(403, "This table answers only its own page.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def refuse_request(error: HTTPException) -> tuple[Json, int]:
        return {"error": error.description}, error.code or 500

    @app.errorhandler(UserError)
    def refuse(error: UserError) -> tuple[Json, int]:
        return {"error": str(error)}, 409 if isinstance(error, OutOfDate) else 400

    @app.errorhandler(OSError)
    def fail(error: OSError) -> tuple[Json, int]:
        return {"error": f"The game cannot be saved: {error.strerror}."}, 507

    @app.get("/")
    def index() -> bytes:
        return page

    @app.get("/table")
    def table() -> Response:
        return view(request.args.get("after", ""), _PATIENCE)

    @app.post("/move")
    def move() -> Response:
        asked = _asked(_Move)
        room.move(asked.stamp, [Action(**vars(each)) for each in asked.actions], asked.declining)
        return view()

    @app.post("/take-back")
    def take_back() -> Response:
        room.take_back(_asked(_At).stamp)
        return view()

    @app.post("/retry")
    def retry() -> Response:
        _asked(Config)
        room.retry()
        return view()

    @app.post("/new-game")
    def new_game() -> Response:
        asked = _asked(_NewGame)
        room.new_game(asked.position, asked.seat)
        return view()

    @app.post("/go-back")
    def go_back() -> Response:
        room.go_back_to(_asked(_GoBack).number)
        return view()

    @app.post("/take-over")
    def take_over() -> Response:
        room.take_over(_asked(_GoBack).number)
        return view()

    @app.post("/hint")
    def hint() -> Json:
        asked = _asked(_Hint)
        return room.hint(asked.stamp, asked.rolled)

    @app.post("/advice")
    def advice() -> Json:
        asked = _asked(_Position)
        return room.advise(asked.position, asked.rolled)

    @app.post("/check")
    def check() -> Json:
        return _checked(_asked(_Position).position)

    return app


def _asked(kind: type[Asked]) -> Asked:
    """Another site's form can send no JSON, and its script none without asking first."""
    if request.mimetype != "application/json":
        abort(415, "Send JSON.")
    try:
        return parse(kind, json.loads(request.get_data()))
    except (ValueError, RecursionError):
        abort(400, "This is not JSON that the table can read.")


def _checked(position: Json) -> Json:
    try:
        state = set_up(position).state
    except BrokenRule as broken:
        return {"fault": {"rule": broken.rule, **broken.where}}
    except UserError as error:
        return {"fault": {"rule": str(error).rstrip(".")}}
    return {"fault": None, "actor": int(state["actor"]), "points": state["points"].tolist()}


class _Quiet(WSGIRequestHandler):
    timeout = 60  # seconds, after which a connection that says nothing is dropped

    def log(self, *_: Any) -> None:
        pass


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise UserError(
            f"Cannot serve on port {port}: it is taken or not allowed. Choose another with port=, "
            "or port=0 for any."
        ) from error


@contextmanager
def serving(room: Room, listener: socket.socket) -> Iterator[str]:
    """Yields the page's URL."""
    port, app = listener.getsockname()[1], application(room)
    server = make_server(HOST, port, app, True, request_handler=_Quiet, fd=listener.fileno())
    threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
    try:
        yield f"http://{HOST}:{port}/"
    finally:
        server.shutdown()
