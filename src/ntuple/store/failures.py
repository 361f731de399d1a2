"""What goes wrong under a store, as one line that names the cause.

An outage is an `OSError`, which leaves a run interrupted. The rest is the user's to mend.
"""

import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ntuple.errors import UserError

# MLflow wraps these in its one exception, so only their text tells them from a bug.
_OUTAGES = {
    "disk is full|disk I/O error": "Is the disk full?",
    "database is locked": "Is another program holding it?",
    "readonly database|unable to open database file": "May you write to it?",
}
_DELETED = re.compile(r"run (\w{32}) must be in (the )?'?active")


class DeletedRun(UserError):
    def __init__(self, run: str, tracking_uri: str) -> None:
        restore = mlflow_command(tracking_uri, "runs", "restore", "--run-id", run)
        super().__init__(f"Run {run} was deleted, in MLflow or by gc. To restore it: {restore}")


def mlflow_command(tracking_uri: str, *arguments: str) -> str:
    """A line that works in any shell. Without the URI, MLflow would make a database of its own."""
    command = shlex.join([sys.executable, "-m", "mlflow", *arguments])
    return f"MLFLOW_TRACKING_URI={shlex.quote(tracking_uri)} {command}"


@contextmanager
def explained(tracking_uri: str) -> Iterator[None]:
    try:
        yield
    except (UserError, OSError):
        raise
    except Exception as error:
        for symptom, question in _OUTAGES.items():
            if re.search(symptom, str(error)):
                store = tracking_uri.removeprefix("sqlite:///")
                raise OSError(f"Cannot use the store {store}. {question}") from error
        if deleted := _DELETED.search(str(error)):
            raise DeletedRun(deleted[1], tracking_uri) from None
        raise
