"""A table of `ntuple play` in this process, as its page talks to it."""

import json
import threading
from contextlib import contextmanager
from functools import cache
from http.client import HTTPConnection
from urllib.parse import urlsplit

import ntuple
from ntuple.configs.composition import compose
from ntuple.stages.browse.play import PlayConfig, open_table
from ntuple.stages.framework.command import split
from ntuple.stages.framework.session import Session

JSON = {"Content-Type": "application/json"}


class Client:
    """It reaches only the server whose URL it is given."""

    def __init__(self, url, room=None):
        self.url, self.room, self.port = url, room, urlsplit(url).port

    def request(self, path, body=None, headers=JSON):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request("GET" if body is None else "POST", path, body, headers)
        with connection.getresponse() as response:
            return response.status, response.read()

    def post(self, path, status=200, **question):
        found, body = self.request(path, json.dumps(question))
        assert found == status, body
        return json.loads(body)

    def until(self, holds):
        view = {"revision": ""}
        while True:
            view = json.loads(self.request(f"/table?after={view['revision']}")[1])
            if holds(view):
                return view
            assert not view["trouble"]

    def turn(self):
        """The view once the person is to act, or the game is over."""
        return self.until(lambda view: view["legal"] or view["position"]["phase"] == "over")

    def move(self, *actions, **more):
        actions = [{key: each[key] for key in each if key != "words"} for each in actions]
        self.post("/move", stamp=self.turn()["stamp"], actions=actions, **more)
        return self.turn()


@contextmanager
def table_of(store, *keys, folder=None):
    values = compose("play", [f"store={store}", "port=0", "workers=1", *keys], folder)
    config, settings = split(PlayConfig, values)
    with open_table(config, Session.open(settings, quiet=True)) as (room, url):
        threading.Thread(target=room.run_bots, daemon=True).start()
        yield Client(url, room)


def plain_choice(view):
    """Of a player who builds what it can, and trades nothing."""
    order = ["city", "settlement", "roll", "buy_dev", "road", "end_turn", "decline"]
    legal = {action["kind"]: action for action in reversed(view["legal"])}
    return next((legal[kind] for kind in order if kind in legal), view["legal"][0])


@cache
def _after_the_opening():
    game = ntuple.new_game(seed=5, player="eta")
    for _ in range(8):
        game.play_turn()
    return json.dumps(game.position())


def position(phase="main", hand=None, dev_cards=None, **keys):
    """Red's first turn. Each rival holds one card of each resource."""
    found = json.loads(_after_the_opening()) | {"phase": phase, **keys}
    for seat in found["seats"]:
        seat["hand"] = dict.fromkeys(seat["hand"], 1)
    found["seats"][0] |= {"hand": hand or {}, "dev_cards": dev_cards or {}}
    return found
