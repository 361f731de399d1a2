"""Servers on loopback that refuse, fail or say nothing."""

import os
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from ntuple.store import patient_client

NO_EXPERIMENTS = (200, "{}")
SILENCE = None


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200)
        self.end_headers()

    def do_POST(self):
        """Gives the server's answers in turn, and the last one from then on."""
        server = self.server
        self.rfile.read(int(self.headers["Content-Length"]))
        answer = server.answers[min(server.requests, len(server.answers) - 1)]
        server.requests += 1
        if answer is SILENCE:
            self.rfile.read()  # until the client hangs up
            return
        self.send_response(answer[0])
        self.end_headers()
        self.wfile.write(answer[1].encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answers = 0, [NO_EXPERIMENTS]
        server.store = f"store=http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """It moves only when the client pauses."""
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr(patient_client, "time", clock)
    return clock


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("Invalid Host header - possible DNS rebinding attack detected", "Invalid Host header"),
        ('{"message": "Not from this network"}', "Not from this network"),
        ("Permission denied", "the right READ"),
    ],
)
def test_a_refusal_gives_the_servers_reason_at_once(cli, server, body, cause):
    server.answers = [(403, body)]
    message = cli.refused("runs", server.store)
    assert cause in message
    assert ("READ" in message) == ("READ" in cause)
    assert server.requests == 1


def test_a_certificate_of_its_own_is_named_and_the_advice_works(cli, server, clock, monkeypatch):
    request = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=lab"
    )
    subprocess.run([*request.split(), "-addext", "subjectAltName=IP:127.0.0.1"], check=True)
    store = server.store.replace("http", "https")
    assert "No secure connection" in cli.refused("runs", store)

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("cert.pem", "key.pem")
    server.socket = context.wrap_socket(server.socket, server_side=True)
    message = cli.refused("runs", store)
    assert "signed certificate" in message
    assert "MLFLOW_TRACKING_SERVER_CERT_PATH" in message
    monkeypatch.setenv("MLFLOW_TRACKING_SERVER_CERT_PATH", "mistyped.pem")
    assert "mistyped.pem" in cli.refused("runs", store)
    monkeypatch.setenv("MLFLOW_TRACKING_SERVER_CERT_PATH", "cert.pem")
    assert cli.json("runs", store)["runs"] == []
    assert clock.now == 0


def test_an_outage_is_waited_out(cli, server):
    server.answers = [(503, ""), (429, ""), (502, "Bad gateway"), NO_EXPERIMENTS]
    assert cli.json("runs", server.store)["runs"] == []


def test_the_wait_ends_after_two_minutes_and_mlflow_adds_none(cli, server, clock, monkeypatch):
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "3")
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR", "0")
    server.answers = [(503, "")]
    done = cli("runs", server.store)
    assert (done.status, clock.now) == (1, 120)
    assert "Is the server up?" in done.err
    assert server.requests == 120 / patient_client._PAUSE_SECONDS
    assert os.environ["MLFLOW_HTTP_REQUEST_MAX_RETRIES"] == "3"
    assert "MLFLOW_HTTP_REQUEST_TIMEOUT" not in os.environ


def test_a_server_that_hangs_gets_only_the_time_that_is_left(cli, server, monkeypatch):
    monkeypatch.setattr(patient_client, "PATIENT_SECONDS", 1)
    server.answers = [SILENCE]
    assert "Is the server up?" in cli("runs", server.store).err
    assert server.requests == 1
