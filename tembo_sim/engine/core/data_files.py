"""Notice which files a user's code reads, through whatever library.

A file counts if the code names it, or its folder, in the call that leads to the reading. So a library's own fonts and
caches do not. Python reports each `open` to an audit hook. polars opens files in native code, where Python does not see
it, so while a user's file loads its calls to libraries are watched too.
"""

import os
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from threading import RLock
from types import FrameType
from typing import Any

from tembo_sim.engine.core.errors import PACKAGE_FOLDER, InputError

MAX_DATA_BYTES = 50 * 2**20  # in one file
READS = "__reads__"  # the global that marks a user's module, and holds its Reads

Content = bytes | list[str] | None  # of a file, of a folder, or of something that is missing

_LONGEST_PATH = 1000
_EVENTS = ("open", "os.listdir", "os.scandir", "sqlite3.connect")
_WRITING = os.O_WRONLY | os.O_RDWR
_ONE_AT_A_TIME = RLock()  # the working folder is the whole process's


def content_of(path: Path) -> Content:
    try:
        if path.is_dir():
            return sorted(entry.name for entry in path.iterdir() if entry.name != "__pycache__")
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return file.read(MAX_DATA_BYTES + 1)
    except (OSError, ValueError):
        return None


def is_in_a_package(path: Path) -> bool:
    return "-packages" in str(path) or str(path).startswith(PACKAGE_FOLDER)


@dataclass
class Reads:
    """What one loading of a user's file has touched. `on_file` is told of each path before it is first looked at."""

    folder: Path
    on_file: Callable[[Path], None] = lambda path: None
    seen: dict[Path, Content] = field(default_factory=dict)
    read: set[Path] = field(default_factory=set)
    written: set[Path] = field(default_factory=set)
    allowed: dict[Path, bytes] | None = None  # what it may read after loading; None if that is not known

    def note(self, path: Path, *, is_read: bool = True) -> None:
        if path not in self.seen:
            self.on_file(path)
            self.seen[path] = content_of(path)
        if is_read and isinstance(self.seen[path], bytes):
            self.read.add(path)

    @property
    def data(self) -> dict[Path, bytes]:
        """The files that it read, without those that it made itself."""
        return {p: c for p, c in self.seen.items() if p in self.read - self.written and isinstance(c, bytes)}

    def check_late_read(self, name: str, frame: FrameType) -> None:
        """A file that is read during play must be one that the run knows, as the run knows it."""
        path, beside = _absolute(name), _absolute(self.folder / name)
        if self.allowed is None or path in self.written or is_in_a_package(path):
            return
        content = content_of(path)
        if content == self.allowed.get(beside) and (content is not None or not beside.is_file()):
            return
        if beside not in self.allowed:
            problem = "is read during play, so a run could not keep it or notice a change to it"
        else:
            problem = "has changed since it was loaded" if path == beside else "is looked for in the working folder"
        advice = "Read it once, at the top of the file."
        raise InputError(f"'{name}' {problem}. {advice}", frame.f_code.co_filename, frame.f_lineno)


_loading: ContextVar[Reads | None] = ContextVar("loading", default=None)


def _absolute(name: str | Path) -> Path:
    return Path(os.path.abspath(name))  # noqa: PTH100 (`resolve` would follow links, and `absolute` keeps `..`)


def _paths_given(call: FrameType) -> Iterator[Path]:
    """Each argument that could be a path."""
    for value in list(call.f_locals.values()):
        several = value.values() if type(value) is dict else value if type(value) in (tuple, list) else [value]
        if len(several) < _LONGEST_PATH:
            for item in several:
                if issubclass(type(item), str | Path) and 0 < len(str(item)) < _LONGEST_PATH and "\0" not in str(item):
                    yield _absolute(os.path.expanduser(item))  # noqa: PTH111 (Path's may raise)


def _library(call: FrameType) -> str:
    return str(call.f_globals.get("__name__")).partition(".")[0]


def _is_users(frame: FrameType) -> bool:
    """Of a user's file, or of one that this imports from its own folder as it loads."""
    loading, file = _loading.get(), Path(frame.f_globals.get("__file__") or "")
    is_beside = loading is not None and file.is_relative_to(loading.folder) and not is_in_a_package(file)
    return READS in frame.f_globals or (is_beside and not file.is_relative_to(sysconfig.get_path("stdlib")))


def _users_frame(frame: FrameType | None, path: Path) -> FrameType | None:
    """The line of a user's code that asked for this path, if one did."""
    call = None
    while frame is not None and not _is_users(frame):
        if frame.f_code is content_of.__code__ or frame.f_code.co_filename.startswith("<frozen importlib"):
            return None
        call, frame = frame, frame.f_back
    if frame is None or call is None:
        return frame
    return frame if any(map(path.is_relative_to, _paths_given(call))) else None


def _on_audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not isinstance(arguments[0], str | bytes | Path):
        return
    name = os.fsdecode(arguments[0])
    frame = sys._getframe().f_back
    while frame is not None and READS not in frame.f_globals:  # most files are opened with no user's code in sight
        frame = frame.f_back
    if frame is None or _users_frame(sys._getframe().f_back, path := _absolute(name)) is None:
        return
    loading = _loading.get()
    if event == "open" and arguments[2] & _WRITING:
        (loading or frame.f_globals[READS]).written.add(path)
    elif loading is None:
        if event == "open":
            frame.f_globals[READS].check_late_read(name, frame)
    elif not is_in_a_package(path):
        loading.note(path)


def _on_call(call: FrameType, event: str, _: Any) -> None:
    if event != "call" or call.f_back is None:
        return
    reads, only_looks = _loading.get(), call.f_code.co_name in ("exists", "is_file", "isfile")
    is_watched = only_looks or _library(call) in ("polars", "pyarrow")
    if reads is not None and is_watched and _is_users(call.f_back) and not _is_users(call):
        for path in _paths_given(call):
            if not is_in_a_package(path) and (only_looks or os.path.isfile(path) or path.suffix):  # noqa: PTH113
                reads.note(path, is_read=not only_looks)


@cache
def _start_auditing() -> None:
    sys.addaudithook(_on_audit)


@contextmanager
def watching(reads: Reads) -> Iterator[None]:
    """Work in the user's folder, so that a bare name means a file beside theirs, and note what their code reads."""
    _start_auditing()
    with _ONE_AT_A_TIME, chdir(reads.folder):
        token, profiler = _loading.set(reads), sys.getprofile()
        if profiler is None:  # one that is written in C could not be put back
            sys.setprofile(_on_call)
        try:
            yield
        finally:
            if profiler is None:
                sys.setprofile(None)
            _loading.reset(token)
            reads.written |= {path for path in reads.read if content_of(path) != reads.seen[path]}


def note_file(path: Path) -> None:
    """Count a file as read by the user's file that is being loaded, if one is."""
    if reads := _loading.get():
        reads.note(_absolute(path))


def file_beside(name: str, owner: type | None = None) -> bytes:
    """A file beside the user's file that is being loaded, which becomes part of its data. Raises OSError.

    If none is being loaded, it is beside the module of the class `owner`, or else in the working folder.
    """
    if reads := _loading.get():
        path = _absolute(reads.folder / name)
        reads.note(path)
        return path.read_bytes()
    module = sys.modules.get(getattr(owner, "__module__", ""))
    return (Path(getattr(module, "__file__", None) or "").parent / name).read_bytes()
