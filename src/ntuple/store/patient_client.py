"""MLflow's client for a server that may be away for a while, or may refuse a user."""

import re
import threading
import time
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from typing import Any

from ntuple.errors import UserError
from ntuple.store.failures import explained
from ntuple.store.one_attempt import one_attempt
from ntuple.store.passwords import without_passwords

PATIENT_SECONDS = 120.0
_PAUSE_SECONDS = 2
_NOTICE_SECONDS = 8
_BUSY = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
# MLflow keeps only the text of these. A connection that just ends may be an outage.
_NO_TLS = re.compile(
    r"(?:\[SSL: (?!UNEXPECTED_EOF)\w+\] |(?=Could not find [\w ]*TLS))(.*?)(?: \(_ssl|$)"
)
_RIGHTS = {
    "get": "READ",
    "list": "READ",
    "search": "READ",
    "download": "READ",
    "delete": "MANAGE",
}


class MissingRight(UserError):
    pass


class Rejected(UserError):
    """The server has understood a call, and turned it down."""

    def __init__(self, message: str, error_code: str = "") -> None:
        super().__init__(message)
        self.error_code = error_code


class PatientClient:
    """It has the methods of `client`. No error that it raises holds the server's password."""

    def __init__(self, client: Any, address: str, say: Callable[[str], None]) -> None:
        self._client, self._address, self._say = client, address, say

    def __getattr__(self, name: str) -> Any:
        return partial(self._call, name)

    def _call(self, name: str, *args: Any, **keys: Any) -> Any:
        notice = threading.Timer(_NOTICE_SECONDS, self._say, [f"Waiting for {self._address}"])
        notice.daemon = True
        notice.start()
        try:
            return self._insist(name, partial(getattr(self._client, name), *args, **keys))
        finally:
            notice.cancel()

    def _insist(self, name: str, call: Callable[[], Any]) -> Any:
        """A run that is started twice costs no more than a dead one, for `gc` to remove."""
        from mlflow.exceptions import MlflowException, RestException
        from requests import RequestException

        deadline = time.monotonic() + PATIENT_SECONDS
        while (seconds_left := deadline - time.monotonic()) > 0:
            try:
                with explained(self._address), one_attempt(seconds_left):
                    return call()
            except MlflowException as error:
                status, code, text = error.get_http_status_code(), error.error_code, str(error)
                if isinstance(error, RestException) and "error_code" not in error.json:
                    # A proxy has answered, and MLflow has dropped its status.
                    status, text = HTTPStatus.BAD_REQUEST, str(error.json)
            except RequestException as error:
                answer, code, text = error.response, "", str(error)
                status = HTTPStatus.SERVICE_UNAVAILABLE if answer is None else answer.status_code
            if no_tls := _NO_TLS.search(text):
                raise UserError(
                    f"No secure connection to {self._address}: {no_tls[1].rstrip('.')}. If the "
                    "server has a certificate of its own, name that file in "
                    "MLFLOW_TRACKING_SERVER_CERT_PATH."
                )
            if status < HTTPStatus.INTERNAL_SERVER_ERROR and status not in _BUSY:
                raise self._refusal(name, status, code, text)
            time.sleep(_PAUSE_SECONDS)
        raise OSError(f"Cannot use the store {self._address}. Is the server up?")

    def _refusal(self, name: str, status: int, code: str, text: str) -> UserError:
        server = f"The MLflow server at {self._address}"
        if status == HTTPStatus.UNAUTHORIZED:
            return UserError(
                f"{server} needs a valid user name and password. Set MLFLOW_TRACKING_USERNAME "
                "and MLFLOW_TRACKING_PASSWORD."
            )
        # Those are the words of MLflow's accounts. A proxy, or its check of host names, has others.
        if status == HTTPStatus.FORBIDDEN and "Permission denied" in text:
            right = _RIGHTS.get(name.partition("_")[0], "EDIT")
            resource = "the registered model ntuple" if "model" in name else "the experiment"
            return MissingRight(
                f"{server} refuses {name}, which needs the right {right} on {resource}. "
                "Ask its administrator for that, or use another store."
            )
        body = re.split("Response (?:body|text): ", text)[-1]
        reason = " ".join(without_passwords(body).split())[:300]
        return Rejected(f"{server} refuses {name}: {reason}", code)
