"""What a bundle leaves out of all that it holds: the sender's folders, and passwords."""

import re
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from safetensors.numpy import load_file

from ntuple.errors import UserError
from ntuple.leaves.file import file_content, header_of
from ntuple.leaves.interface import Leaf
from ntuple.leaves.origin import Steps, config_checksum, origin_of, steps_of
from ntuple.sources.inputs import renamed, texts_in
from ntuple.sources.leaves import features_of
from ntuple.stages.reproduction.outcome import TRACEBACKS
from ntuple.store.passwords import PASSWORD, without_passwords

_ROOTS = ("/", "~/")
_PATH = re.compile(r"""(?<![^\s=,'"(\[])~?/(?:[^/\s,'"]+/)+[^/\s,'"\])]+""")  # within a text
# Narrower than `PASSWORD`, since code must still run: a placeholder such as {word} is none.
_PASSWORD_IN_CODE = re.compile(r"""(://[^/:@\s'"]*:)(?![{$%<])[^/@\s'"]+(?=@)""")


class Scrubber:
    def __init__(self) -> None:
        # The bundle's name for each of the user's files, by its path and its checksum.
        self.packed: dict[tuple[str, str], str] = {}
        self.installed: set[str] = set()  # programs, such as Python, that the reader has too
        self.masked = False  # whether a password was met
        self._hidden: dict[str, str] = {}  # what a page shows in place of each private text

    def record(self, value: Any, files: Mapping[str, str]) -> Any:
        """A copy of a config, a result or the like, of a run that read those `files`."""
        names = {
            path: self.packed[path, each]
            for path, each in files.items()
            if (path, each) in self.packed
        }
        for path, name in [*names.items()]:
            self._without_folder(path)
            # In a bundle, no word of a bot's command leads up from the working folder.
            names |= {
                word: name
                for word in texts_in(value)
                if word.startswith("../") and path.endswith(f"/{word}")
            }
        return self._clean(renamed(value, names))

    def code(self, text: str) -> str:
        masked = _PASSWORD_IN_CODE.sub(r"\1***", text)
        self.masked |= masked != text
        return masked

    def file(self, content: bytes) -> bytes:
        """Of the user's, such as a bot's program."""
        try:
            return self.code(content.decode()).encode()
        except UnicodeError:
            return content

    def leaf(self, leaf: Leaf, path: Path) -> bytes:
        """The file with the same weights, whose record of its making still makes it again."""
        header = header_of(path)
        if (scrubbed := self._clean(header)) == header:
            return path.read_bytes()
        for function in (each.function for each in features_of(leaf)):
            if self.code(function.source) != function.source:
                raise UserError(
                    f"The module {function.module} has a password in a URL, and its text is part "
                    f"of the leaf {path}. Take the password out, and train that leaf again."
                )
        line, others = map(self._steps, steps_of(leaf))
        if line:
            scrubbed["origin"] = origin_of(line.popitem()[1], line, others)
        return file_content(scrubbed, load_file(path))

    def table(self, path: Path) -> bytes | Path:
        columns = pq.read_schema(path).names
        if TRACEBACKS not in columns:
            return path
        with pq.ParquetFile(path) as file:
            table = file.read([name for name in columns if name != TRACEBACKS])
        pq.write_table(table, written := pa.BufferOutputStream(), compression="zstd")
        return bytes(written.getvalue())

    def page(self, content: bytes) -> bytes:
        """Without the private texts of the records so far, however the page has escaped them."""
        text = content.decode()
        for private in sorted(self._hidden, key=len, reverse=True):
            shown = re.sub(r"[^A-Za-z0-9.:*@]", "-", self._hidden[private])  # it needs no escape
            text = re.sub("".join(map(_however_escaped, private)), shown, text)
        return text.encode()

    def _steps(self, steps: Steps) -> Steps:
        scrubbed = {run: self.record(step, step.get("files", {})) for run, step in steps.items()}
        for run, step in steps.items():
            if step.get("config_sha256") == config_checksum(step.get("config", {})):
                scrubbed[run]["config_sha256"] = config_checksum(scrubbed[run]["config"])
        return scrubbed

    def _clean(self, value: Any, key: object = None) -> Any:
        if isinstance(value, Mapping):
            kept = [name for name in value if name not in self.installed]
            return {self._clean(name): self._clean(value[name], name) for name in kept}
        if isinstance(value, list) and key == "command":
            return [*map(self._word, value)]
        if isinstance(value, list):
            kept = [each for each in value if key != "files" or each not in self.installed]
            return [*map(self._clean, kept)]
        if not isinstance(value, str):
            return value
        return self.code(value) if key == "source" else self._text(value)

    def _word(self, word: str) -> str:
        """Of a bot's command, which needs any path that is left in it."""
        if word in self.installed:
            return self._without_folder(word)
        return self._without_passwords(word)

    def _text(self, text: str) -> str:
        known = {path for path, _ in self.packed} | self.installed
        for path in sorted(filter(text.__contains__, known), key=len, reverse=True):
            text = text.replace(path, self._without_folder(path))
        text = self._without_passwords(text)
        if text.startswith(_ROOTS):  # all of it is a path, which may have spaces
            return self._without_folder(text)
        return _PATH.sub(lambda path: self._without_folder(path[0]), text)

    def _without_folder(self, path: str) -> str:
        """No two paths get one name, since they may be the keys of one mapping."""
        name = PurePath(path).name
        if not (name and path.startswith(_ROOTS)):
            return name or path
        alike = path not in self.installed and sum(PurePath(p).name == name for p in self._hidden)
        return self._hidden.setdefault(path, f"{alike + 1}-{name}" if alike else name)

    def _without_passwords(self, text: str) -> str:
        for found in PASSWORD.finditer(text):
            self._hidden[f":{found[2]}@"] = ":***@"
            self.masked = True
        return without_passwords(text)


def _however_escaped(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    if character == " ":
        return r"\s+"  # YAML folds long lines
    return rf"(?:\\?{re.escape(character)}|&#?\w+;|\\u[0-9a-f]{{4}}|\\\w+\{{\}})"
