"""Which code is running."""

import functools
import json
import subprocess
from importlib import metadata
from pathlib import Path

_CHECKOUT = Path(__file__).resolve().parents[3]


@functools.cache
def code_version() -> dict[str, str]:
    """The package's version and, if it came from git, its commit."""
    distribution = metadata.distribution("ntuple")
    version = {"version": distribution.version}
    source = json.loads(distribution.read_text("direct_url.json") or "{}")
    if commit := source.get("vcs_info", {}).get("commit_id") or _checkout_commit():
        version["commit"] = commit
    return version


def _checkout_commit() -> str:
    if not (_CHECKOUT / ".git").exists():
        return ""
    try:
        commit = _git("rev-parse", "HEAD")
        return f"{commit}-dirty" if _git("status", "--porcelain", "src", "conf") else commit
    except (OSError, subprocess.CalledProcessError):
        return ""


def _git(*arguments: str) -> str:
    command = ["git", "--no-optional-locks", "-C", str(_CHECKOUT), *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()
