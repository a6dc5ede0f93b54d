"""Find the files that users name, and read them as text in whatever encoding they were saved."""

import difflib
import json
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.plugins.loader import survey
from tembo_sim.engine.plugins.user_file import UserFile
from tembo_sim.experiment.reading.limits import MAX_OTHER_BYTES, MEGABYTE
from tembo_sim.experiment.reading.nodes import Node, Source

YAML_SUFFIXES = (".yaml", ".yml", ".json")
LINE_END = re.compile(r"\r\r\n|\r\n?|\n")

_ENCODINGS_BY_MARK = {
    "\ufeff".encode(name): name for name in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
}
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\u00ad\x1a]")
_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u3000\u0085\u2028\u2029]")
_CODE_FENCE = re.compile(r"\A(\s*)```\w* *(\n.*\n)``` *\s*\Z", re.DOTALL)
_CODE_REFERENCE = re.compile(r"(?P<file>.+\.py)\s*(:\s*(?P<name>[^:/\\]*))?", re.IGNORECASE)

Stamp = tuple[int, int] | None  # changes whenever a file does; None while it is missing

_stamps: ContextVar[dict[Path, Stamp]] = ContextVar("stamps")


def stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


@contextmanager
def stamping(stamps: dict[Path, Stamp]) -> Iterator[None]:
    """Add each file that is read or looked for meanwhile, as it was just before its first reading."""
    token = _stamps.set(stamps)
    try:
        yield
    finally:
        _stamps.reset(token)


def files_read() -> dict[Path, Stamp]:
    """The record that `stamping` is keeping, or else a new one."""
    return _stamps.get({})


def _stamp(path: Path) -> None:
    _stamps.get({}).setdefault(path, stamp_of(path))


def _missing(path: Path) -> str:
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
        return "is a folder, not a file."
    try:
        neighbours = {other.name.casefold(): other.name for other in path.parent.iterdir()}
    except (OSError, ValueError):
        neighbours = {}
    nearest = difflib.get_close_matches(path.name.casefold(), neighbours, n=1, cutoff=0.75)
    return "does not exist." + (f" Did you mean '{neighbours[nearest[0]]}'?" if nearest else "")


def _existing(folder: Path, written: str) -> Path | None:
    """Windows writes paths with backslashes, and macOS stores accents apart from their letters."""
    spellings = [written, *(unicodedata.normalize(form, written.replace("\\", "/")) for form in ("NFC", "NFD"))]
    spellings += [os.fsdecode(spelling.encode(errors="replace")) for spelling in spellings]  # in an ASCII locale
    paths = (folder / os.path.expanduser(spelling) for spelling in spellings)  # noqa: PTH111 (Path's may raise)
    return next((path for path in paths if os.path.exists(path) and not path.is_dir()), None)  # noqa: PTH110


def given_file(path: str | os.PathLike[str]) -> Path:
    """A file named on the command line or in a call."""
    found = _existing(Path(), os.fspath(path))
    if found is None:
        raise InputError(f"'{path}' {_missing(Path(path))}")
    return found


def named_file(node: Node, written: str | None = None) -> Path:
    """The file that a value names, relative to the file that holds the value."""
    if not node.is_scalar or not node.text:
        raise node.error(f"the name of a file is needed here, not {node.shown}")
    folder, written = node.source.folder, written or node.text
    found = _existing(folder, written)
    if found is None:
        _stamp(folder / written)
        raise node.error(f"'{folder / written}' {_missing(folder / written)}")
    node.located = str(found.resolve())
    return found


def located_file(text: str) -> Path | None:
    """The file that a value in an experiment's document names, if any. There, each path has been made absolute."""
    file = Path(re.sub(r"(?<=\.py):[^:/\\]+$", "", text))
    return file if file.is_absolute() and os.path.isfile(file) else None  # noqa: PTH113 (Path's raises for long text)


def read_bytes(path: Path, limit: int = MAX_OTHER_BYTES) -> bytes:
    _stamp(path)
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"the file cannot be read: {error.strerror}", str(path)) from error
    if len(content) > limit:
        raise InputError(f"the file is larger than the limit of {limit // MEGABYTE} MB for its kind", str(path))
    return content


def names_code(node: Node) -> bool:
    return isinstance(node.value, str) and _CODE_REFERENCE.fullmatch(node.text) is not None


def read_code(node: Node) -> tuple[str, bytes]:
    """A value of the form `file.py:Name`, tidied, and that file with the data that it reads."""
    reference = _CODE_REFERENCE.fullmatch(node.text)
    assert reference is not None
    path = named_file(node, reference["file"])
    if not reference["name"]:
        raise node.error(f"say what to take from the file, as in {reference['file']}:Name")
    node.located = f"{node.located}:{reference['name']}"
    name = f"{reference['file']}:{reference['name']}"
    return name, survey(name, read_bytes(path), path.resolve(), _stamp)


def with_constructors_data(name: str, file: UserFile, keywords: Mapping[str, Any]) -> UserFile:
    """A file that `read_code` gave, with the data that its class reads when it is given these keywords."""
    return survey(name, file, Path(file.path), _stamp, keywords)


class Written(NamedTuple):
    """A file's text exactly as it was written, with what is needed to write it again."""

    text: str
    encoding: str
    byte_order_mark: bytes


def as_written(content: bytes) -> Written:
    """Mac Roman reads any bytes, and writes them back. A statistical detector would misread short files."""
    mark = next(filter(content.startswith, _ENCODINGS_BY_MARK), b"")
    body = content.removeprefix(mark)
    for encoding in (_ENCODINGS_BY_MARK.get(mark) or json.detect_encoding(content), "windows-1252"):
        with suppress(UnicodeDecodeError):
            return Written(body.decode(encoding), encoding, mark)
    return Written(body.decode("macintosh"), "macintosh", mark)


def tidied(text: str) -> str:
    """With plain line ends and spaces. Lines keep their numbers."""
    text = _ODD_SPACES.sub(" ", _INVISIBLE.sub("", LINE_END.sub("\n", text)))
    return unicodedata.normalize("NFC", _CODE_FENCE.sub(r"\1\2", text))


def decode(content: bytes, source: Source) -> str:
    text, encoding, _ = as_written(content)
    if "\0" in text:
        raise source.error("this is not a text file, or it is damaged. Save it again as UTF-8 text.")
    if not encoding.startswith("utf"):
        line = next((at for at, each in enumerate(LINE_END.split(text), 1) if not each.isascii()), None)
        source.notice(f"not UTF-8, so read as {encoding.title()}. If names look wrong, save the file as UTF-8.", line)
    return tidied(text)
