"""Users' own files, run from their bytes so that they travel with a run, and their tracebacks."""

import codecs
import hashlib
import importlib.util
import linecache
import sys
from functools import cache
from pathlib import Path, PurePath
from types import ModuleType
from typing import Any

from tembo_sim.engine.contract.declaration import declaration_faults
from tembo_sim.engine.contract.game import Game, as_game
from tembo_sim.engine.core.errors import InputError, PolicyError, suggest, user_traceback


class _LoadError(Exception):
    """Why a file gave no object. The caller says whether a game or a policy was wanted."""


class StoredSource(bytes):
    """A file that came out of a results folder, so that the user may never have seen it."""

    folder: Path
    announced = False


def announce_if_stored(name: str, source: bytes) -> None:
    """Call it before a user's game or policy is used. It is printed, since a warning could be filtered out."""
    if isinstance(source, StoredSource) and not source.announced:
        source.announced = True
        print(f"Note: running the Python code of {name!r} that is stored in {source.folder}.", file=sys.stderr)


def _text_of(source: bytes) -> str:
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        source = source.decode("utf-16").encode()
    try:
        return importlib.util.decode_source(source)
    except (SyntaxError, UnicodeDecodeError):
        raise _LoadError(" the file is not UTF-8 text. Save it as UTF-8.") from None


@cache
def _module(path: str, source: bytes) -> ModuleType:
    text = _text_of(source)
    module = ModuleType(f"user_file_{hashlib.sha256(path.encode() + source).hexdigest()[:16]}")
    module.__file__ = path
    sys.modules[module.__name__] = module  # dataclasses and pydantic look a class's module up
    try:
        # With no modification time the lines are never read again from the disk, where the file may not be.
        linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
        exec(compile(text, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        alone = "\nThe file is run by itself, so it can import only installed packages."
        raise _LoadError(f"\n{user_traceback(error)}{alone if isinstance(error, ImportError) else ''}") from error
    return module


def _named_object(name: str, source: bytes) -> Any:
    path, _, wanted = name.rpartition(":")
    if not path or not wanted.isidentifier():
        raise _LoadError(" write it as file.py:Name.")
    module = _module(path, source)
    if not hasattr(module, wanted):
        own = [key for key, value in vars(module).items() if getattr(value, "__module__", None) == module.__name__]
        raise _LoadError(f" {PurePath(path).name} defines no '{wanted}'. {suggest(wanted, own)}")
    return getattr(module, wanted)


def load_user_policy(name: str, source: bytes) -> Any:
    """The class, function or object that `file.py:Name` names, given the file's content."""
    try:
        return _named_object(name, source)
    except _LoadError as error:
        raise PolicyError(f"Policy {name} cannot be loaded:{error}") from error.__cause__


@cache
def load_user_game(name: str, source: bytes) -> Game:
    """The game that `file.py:Name` names, given the file's content. Raises InputError."""
    try:
        found = _named_object(name, source)
    except _LoadError as error:
        raise InputError(f"game {name} cannot be loaded:{error}") from error.__cause__
    try:
        game = as_game(found)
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
