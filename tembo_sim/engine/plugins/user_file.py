"""A user's Python file with the data that it reads, as one value that can be compared, stored and sent."""

import atexit
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any, Self

from tembo_sim.engine.contract.policy import short_hash


class UserFile(bytes):
    """The file's content.

    `path` is where it was read. `data` has each file that it reads, by its path from there, or is None if those are not
    known. `stored_in` is the results folder that it came out of, in which case the user may never have seen it.
    """

    path: str
    data: Mapping[str, bytes] | None
    stored_in: Path | None
    announced = False

    def __new__(
        cls, content: bytes, path: str = "", data: Mapping[str, bytes] | None = None, stored_in: Path | None = None
    ) -> Self:
        file = super().__new__(cls, content)
        file.path, file.data, file.stored_in = path, data, stored_in
        return file

    def __eq__(self, other: Any) -> bool:
        return bytes.__eq__(self, other) is True and (self.data or {}) == (getattr(other, "data", None) or {})

    def __ne__(self, other: Any) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return bytes.__hash__(self)

    @property
    def digest(self) -> str:
        """A hash of the file and its data. Its path and its line endings are left out, since they change no move."""
        data = sorted((name, short_hash(content)) for name, content in (self.data or {}).items())
        return short_hash(self.replace(b"\r\n", b"\n"), json.dumps(data).encode())

    def data_at(self, folder: Path) -> dict[Path, bytes]:
        return {Path(os.path.normpath(folder / name)): content for name, content in (self.data or {}).items()}

    def unpacked(self) -> Path:
        """The path of a copy, with its data around it, in a folder that lasts as long as this process."""
        root = Path(tempfile.mkdtemp(prefix="tembo-sim-")).resolve()
        atexit.register(shutil.rmtree, root, ignore_errors=True)
        names = [part.replace(":", "") for part in PurePosixPath(self.path).parts if part.strip("./")]
        copy = root.joinpath(*names)
        for path, content in {copy: self, **self.data_at(copy.parent)}.items():
            if path.is_relative_to(root):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        return copy


def as_user_file(name: str, source: bytes) -> UserFile:
    """Plain bytes are taken to be the file that `file.py:Name` names, with no data known."""
    return source if isinstance(source, UserFile) else UserFile(source, name.rpartition(":")[0])


def is_stored(source: bytes | None) -> bool:
    return isinstance(source, UserFile) and source.stored_in is not None


def announce_if_stored(name: str, source: bytes) -> None:
    """Call it before a user's game or policy is used. It is printed, since a warning could be filtered out."""
    if isinstance(source, UserFile) and source.stored_in is not None and not source.announced:
        source.announced = True
        print(f"Note: running the Python code of {name!r} that is stored in {source.stored_in}.", file=sys.stderr)
