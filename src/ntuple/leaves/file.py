"""The leaf file: safetensors, with a JSON header that says what the weights mean."""

import json
from dataclasses import asdict
from functools import cache
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ntuple.errors import UserError
from ntuple.game.rules import RULES_VERSION, Rules
from ntuple.leaves.interface import Arrays, Header, LearnedLeaf, Unknown
from ntuple.leaves.kinds import leaf_class

LEAF_FORMAT = 2
OTHER_TABLES = {(3, 10): "3p", (2, 10): "2p", (2, 15): "2p15"}
"""By players and points to win: what follows a dot in the name of a leaf for that table."""
BEST = {"default": "v3", "neural": "v3_neural"}
"""The names that move: each stands for the best leaf of its kind, at every table."""
_SHIPPED_FOLDER = Path(__file__).parent / "shipped"
_FILES = {path.stem: path for path in sorted(_SHIPPED_FOLDER.glob("*.safetensors"))}
_ENDINGS = ("", *(f".{table}" for table in OTHER_TABLES.values()))
SHIPPED = _FILES | {
    name + ending: _FILES[best + ending] for name, best in BEST.items() for ending in _ENDINGS
}
"""The leaves that come with the package. Stored runs name them by checksum, so none ever leaves."""
MAX_HEADER = 16_000_000
_HEADER_KEY = "ntuple.leaf"
_DAMAGE = (
    *(SafetensorError, OSError, RecursionError),
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
)


def save_leaf(leaf: LearnedLeaf, path: Path, origin: Header) -> None:
    own, arrays = leaf.to_file()
    header = own | {
        "format": LEAF_FORMAT,
        "kind": leaf.kind,
        "rules_version": RULES_VERSION,
        "rules": asdict(leaf.rules),
        "sha256": leaf.sha256,
        "origin": origin,
    }
    Path(path).write_bytes(file_content(header, arrays))


def file_content(header: Header, arrays: Arrays) -> bytes:
    return save(arrays, {_HEADER_KEY: json.dumps(header, sort_keys=True)})


def header_of(path: Path) -> Header:
    """Of a file that is known to be sound."""
    with safe_open(path, framework="numpy") as file:
        return dict(json.loads(file.metadata()[_HEADER_KEY]))


def load_leaf(path: Path) -> LearnedLeaf:
    newer = f"{path} was written by a newer version of ntuple"
    try:
        with safe_open(path, framework="numpy") as file:
            if len(text := file.metadata()[_HEADER_KEY]) > MAX_HEADER:
                raise ValueError(f"its header is longer than the limit of {MAX_HEADER:,} bytes")
            header = json.loads(text)
            if header["format"] > LEAF_FORMAT or header["rules_version"] > RULES_VERSION:
                raise UserError(f"{newer}. Upgrade to read it.")
            arrays = {name: file.get_tensor(name) for name in file.offset_keys()}
        leaf = leaf_class(header["kind"]).from_file(header, arrays)
        if leaf.sha256 != header["sha256"]:
            raise ValueError("its weights do not match their checksum")
    except FileNotFoundError as error:
        raise UserError(f"The leaf file {path} does not exist.") from error
    except Unknown as error:
        raise UserError(f"{newer}, or is damaged: this one lacks {error}.") from error
    except _DAMAGE as error:
        raise UserError(f"{path} is damaged or is not a leaf file: {error}") from error
    return leaf


def shipped_leaf(name: str, rules: Rules | None = None) -> LearnedLeaf:
    """One of the SHIPPED leaves, or its sibling for the table of these rules if it has one."""
    table = OTHER_TABLES.get((rules.players, rules.points_to_win)) if rules else None
    return _load_shipped(SHIPPED.get(f"{name}.{table}", SHIPPED[name]))


def shipped_with_checksum(start: str) -> LearnedLeaf | None:
    """The shipped leaf whose `sha256` starts so, whatever it is called by now."""
    for path in _FILES.values():
        if header_of(path)["sha256"].startswith(start):
            return _load_shipped(path)
    return None


_load_shipped = cache(load_leaf)
