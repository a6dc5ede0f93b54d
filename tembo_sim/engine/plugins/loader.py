"""Users' own files, run from their bytes and with the data that they read, so that both can travel with a run."""

import builtins
import codecs
import copy
import importlib.util
import itertools
import json
import linecache
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path, PurePath
from types import CodeType, ModuleType
from typing import Any

from tembo_sim.engine.contract.declaration import declaration_faults
from tembo_sim.engine.contract.game import Game, as_game
from tembo_sim.engine.core.data_files import MAX_DATA_BYTES, READS, Content, Reads, content_of, watching
from tembo_sim.engine.core.errors import InputError, PolicyError, suggest, user_traceback
from tembo_sim.engine.jit.digest import is_installed
from tembo_sim.engine.plugins.chance import borrowed_generators
from tembo_sim.engine.plugins.constants import check_constants, constants_of
from tembo_sim.engine.plugins.user_file import UserFile, as_user_file


class _LoadError(Exception):
    """Why a file gave no object. The caller says whether a game or a policy was wanted."""


def _text_of(source: bytes) -> str:
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        source = source.decode("utf-16").encode()
    try:
        return importlib.util.decode_source(source)
    except (SyntaxError, UnicodeDecodeError):
        raise _LoadError(" the file is not UTF-8 text. Save it as UTF-8.") from None


@dataclass(frozen=True)
class _Loaded:
    module: ModuleType
    text: str
    reads: Reads
    constants: dict[str, str]
    read_at_once: frozenset[Path]

    def can_read(self, source: UserFile) -> bool:
        """A policy's constructor reads its data again for each game, so that must still be where it was."""
        data = source.data_at(self.reads.folder).items()
        return all(path in self.read_at_once or content_of(path) == content for path, content in data)


_loaded: dict[tuple[str, str, UserFile], _Loaded] = {}  # by the file's name as written, its real path and its content
_surveys: dict[tuple[Any, ...], tuple[UserFile, dict[Path, Content]]] = {}
_neighbours: set[str] = set()  # modules that users' files have imported from their own folders
_numbers = itertools.count()


def _remember_lines(file: str, text: str) -> None:
    # With no modification time the lines are never read again from the disk, where the file may not be.
    linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)


@contextmanager
def _with_neighbours_as_data(reads: Reads, code: CodeType) -> Iterator[None]:
    """A module that is imported from the file's own folder is read afresh each time, like any other data.

    If a notebook has imported it already, the notebook's copy is put aside meanwhile.
    """
    while _neighbours:
        sys.modules.pop(_neighbours.pop(), None)
    files = {name: getattr(sys.modules.get(name), "__file__", None) for name in code.co_names}
    beside = (name for name, file in files.items() if file and Path(file).resolve() == reads.folder / f"{name}.py")
    put_aside = {name: sys.modules.pop(name) for name in beside}
    known, search_path, writes_none = set(sys.modules), list(sys.path), sys.dont_write_bytecode
    sys.dont_write_bytecode = True  # Python would miss an edit that is made in the same second as its cache
    sys.path.append(str(reads.folder))  # last, so that a file of the user's hides no library
    sys.path_importer_cache.pop(str(reads.folder), None)
    try:
        yield
    finally:
        sys.path[:], sys.dont_write_bytecode = search_path, writes_none
        for name in set(sys.modules) - known:
            path = Path(getattr(sys.modules[name], "__dict__", {}).get("__file__") or "")
            if path.is_relative_to(reads.folder) and not is_installed(sys.modules[name]):
                _neighbours.add(name)
                reads.note(path)
        sys.modules.update(put_aside)
        _neighbours.difference_update(put_aside)


def _open_beside(folder: Path, file: Any, mode: str = "r", *given: Any, **named: Any) -> Any:
    """The `open` of a user's file. During play too, it reads a bare name from that file's own folder."""
    is_read = isinstance(file, str | Path) and not {*mode} & {*"wax+"} and (folder / file).is_file()
    return open(folder / file if is_read else file, mode, *given, **named)  # noqa: PTH123


def _run(code: CodeType, path: Path, reads: Reads, extras: Mapping[str, Any]) -> ModuleType:
    module = ModuleType(f"user_file_{next(_numbers)}")
    own_builtins = vars(builtins) | {"open": partial(_open_beside, reads.folder)}
    vars(module).update(extras, __file__=str(path), __builtins__=own_builtins, **{READS: reads})
    sys.modules[module.__name__] = module  # dataclasses and pydantic look a class's module up
    with watching(reads), _with_neighbours_as_data(reads, code):
        exec(code, vars(module))
    return module


def _load(file: str, source: bytes, path: Path, reads: Reads) -> _Loaded:
    """`file` is what messages call it, and `path` is where it is taken to be."""
    text = _text_of(source)
    _remember_lines(file, text)
    try:
        code = compile(text, file, "exec", dont_inherit=True)
        module = _run(code, path, reads, {})
    except (Exception, SystemExit) as error:
        if isinstance(error, InputError):  # as from a table of components, whose message says all
            raise _LoadError(f" {error}") from error
        alone = "\nIt can import only installed packages, and files in its own folder."
        raise _LoadError(f"\n{user_traceback(error)}{alone if isinstance(error, ImportError) else ''}") from error
    return _Loaded(module, text, reads, constants_of(vars(module), code), frozenset(reads.read))


def _use_as_game(found: Any) -> None:
    if game := as_game(found):
        game.tables(game.setup())


def survey(
    name: str,
    content: bytes,
    path: Path,
    on_file: Callable[[Path], None],
    keywords: Mapping[str, Any] | None = None,
) -> UserFile:
    """Load the file at `path`, to learn what data it reads. Raises InputError if a run could not rely on that.

    If it names a game, that is set up once. With `keywords` it names a class, which is constructed once with those.
    `on_file` is told of each path that it depends on. A file that fails is left to fail again when it is used.
    """
    file, _, wanted = name.rpartition(":")
    key = (name, path, bytes(content), repr(keywords))
    if key in _surveys:
        source, seen = _surveys[key]
        for each in seen:
            on_file(each)
        if all(content_of(each) == was for each, was in seen.items()):
            return source
    reads = Reads(path.parent, on_file)
    try:
        loaded = _load(file, content, path, reads)
    except _LoadError:
        return UserFile(content, path.as_posix())
    with suppress(Exception, SystemExit), borrowed_generators(), watching(reads):
        found = getattr(loaded.module, wanted)
        _use_as_game(found) if keywords is None else found(**copy.deepcopy(keywords))
    source = UserFile(content, path.as_posix(), _named_from(path.parent, reads.data))
    if keywords is None:
        check_constants(loaded.text, file, loaded.constants, partial(_constants_again, path))
        reads.allowed = reads.data
        _loaded.setdefault((file, source.path, source), loaded)
    _surveys[key] = source, {each: was for each, was in reads.seen.items() if each not in reads.written}
    return source


def _named_from(folder: Path, data: Mapping[Path, bytes]) -> dict[str, bytes]:
    named = {}
    for path, content in data.items():
        if len(content) > MAX_DATA_BYTES:
            raise InputError(f"a game or policy may read files of at most {MAX_DATA_BYTES >> 20} MB", str(path))
        on_one_drive = path.anchor == folder.anchor
        named[Path(os.path.relpath(path, folder) if on_one_drive else path).as_posix()] = content
    return dict(sorted(named.items()))


def _constants_again(path: Path, code: CodeType, extras: dict[str, Any]) -> dict[str, str]:
    module = _run(code, path, Reads(path.parent), extras)
    del sys.modules[module.__name__]
    return constants_of(vars(module), code)


def _with_its_data(file: str, source: UserFile) -> _Loaded:
    """Load a user's file at its real path if its data files are unchanged, and otherwise from a copy."""
    path = Path(source.path).absolute()
    if source.data is None:
        return _load(file, source, path, Reads(path.parent if path.parent.is_dir() else Path.cwd()))
    if path.parent.is_dir() and all(content_of(each) == was for each, was in source.data_at(path.parent).items()):
        with suppress(_LoadError):
            return _reading_only_its_data(file, source, path)
    return _reading_only_its_data(file, source, source.unpacked())


def _reading_only_its_data(file: str, source: UserFile, path: Path) -> _Loaded:
    reads = Reads(path.parent, allowed=source.data_at(path.parent))
    loaded, at_first = _load(file, source, path, reads), source.data_at(Path(source.path).parent)
    for each, content in reads.data.items():
        if each.suffix != ".py" and content not in (source.data_at(path.parent).get(each), at_first.get(each)):
            raise _LoadError(f" {each} is not as it was at first. Name it by its path from {PurePath(file).name}.")
    return loaded


def _loading_of(name: str, content: bytes) -> _Loaded:
    file, _, wanted = name.rpartition(":")
    if not file or not wanted.isidentifier():
        raise _LoadError(" write it as file.py:Name.")
    source = as_user_file(name, content)
    loaded = _loaded.get(key := (file, source.path, source))
    if loaded is None or not loaded.can_read(source):
        loaded = _loaded[key] = _with_its_data(file, source)
    _remember_lines(file, loaded.text)
    return loaded


def _defining(name: str, source: bytes) -> ModuleType:
    module, (file, _, wanted) = _loading_of(name, source).module, name.rpartition(":")
    if not hasattr(module, wanted):
        own = [key for key, value in vars(module).items() if getattr(value, "__module__", None) == module.__name__]
        raise _LoadError(f" {PurePath(file).name} defines no '{wanted}'. {suggest(wanted, own)}")
    return module


def file_digest(name: str, source: bytes) -> bytes:
    """Changes with a file's content, its data, and the constants that it makes in this process."""
    return json.dumps([as_user_file(name, source).digest, _loading_of(name, source).constants], sort_keys=True).encode()


def policy_module(name: str, source: bytes) -> ModuleType:
    """The module that defines the policy `file.py:Name`, given the file's content. Raises PolicyError."""
    try:
        return _defining(name, source)
    except _LoadError as error:
        raise PolicyError(f"Policy {name} cannot be loaded:{error}") from error.__cause__


def load_user_game(name: str, source: bytes) -> Game:
    """The game that `file.py:Name` names, given the file's content. Raises InputError."""
    try:
        return _game_in(_defining(name, source), name)
    except _LoadError as error:
        raise InputError(f"game {name} cannot be loaded:{error}") from error.__cause__


@cache
def _game_in(module: ModuleType, name: str) -> Game:
    try:
        with watching(vars(module)[READS]):
            game = as_game(getattr(module, name.rpartition(":")[2]))
        faults = list(declaration_faults(game)) if game else []
    except InputError as error:
        raise error if error.file else InputError(f"game {name} is incomplete: {error}") from None
    except Exception as error:
        raise InputError(f"game {name} cannot be loaded:\n{user_traceback(error)}") from error
    if game is None:
        raise InputError(f"{name} is not a game: make it a subclass of tembo_sim.gamekit.SimpleGame")
    if faults:
        raise InputError(f"game {name} is incomplete: {'; '.join(faults)}")
    return game
