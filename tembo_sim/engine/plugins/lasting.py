"""What a policy in plain Python can keep from one game to the next: globals, closures, and all that they hold."""

from collections import deque
from contextlib import suppress
from functools import partial
from types import BuiltinMethodType, CellType, FunctionType, MethodType, ModuleType
from typing import Any

from tembo_sim.engine.jit.digest import is_installed
from tembo_sim.engine.jit.options import global_names

_MOST_OBJECTS, _MOST_ITEMS = 5000, 200  # a larger container is watched, but what it holds is not
_PLAIN = (str, bytes, int, float, type(None))


def _is_users(thing: Any) -> bool:
    return not is_installed(thing if isinstance(thing, type | FunctionType | ModuleType) else type(thing))


def _contents(thing: Any) -> dict[Any, Any] | list[Any]:
    """A copy of what can be changed in it."""
    if isinstance(thing, dict | list | set | deque):
        return dict(thing) if isinstance(thing, dict) else list(thing)
    if isinstance(thing, CellType):
        return {} if thing == CellType() else {"cell_contents": thing.cell_contents}
    if isinstance(thing, FunctionType) and _is_users(thing):
        return {name: thing.__globals__[name] for name in sorted(global_names(thing.__code__) & {*thing.__globals__})}
    attributes = getattr(thing, "__dict__", {}) if _is_users(thing) else {}
    return {name: value for name, value in attributes.items() if isinstance(value, FunctionType) or name[:2] != "__"}


def _fixed_parts(thing: Any) -> tuple[Any, ...]:
    if isinstance(thing, MethodType | BuiltinMethodType | staticmethod | classmethod):
        return getattr(thing, "__self__", None), getattr(thing, "__func__", None)
    if isinstance(thing, partial):
        return thing.func, thing.args, thing.keywords
    if isinstance(thing, FunctionType):
        return (thing.__closure__, thing.__defaults__, thing.__kwdefaults__) if _is_users(thing) else ()
    return thing[:_MOST_ITEMS] if isinstance(thing, tuple) else getattr(thing, "__bases__", (type(thing),))


def lasting_objects(policy: Any) -> list[Any]:
    """In the same order in every process."""
    found, waiting = dict[int, Any](), [policy]
    for thing in waiting:
        if not isinstance(thing, _PLAIN) and id(thing) not in found and len(found) < _MOST_OBJECTS:
            found[id(thing)] = thing
            is_bulk = isinstance(thing, set) or (isinstance(thing, dict | list | deque) and len(thing) > _MOST_ITEMS)
            contents = [] if is_bulk else _contents(thing)
            waiting += [*(contents.values() if isinstance(contents, dict) else contents), *_fixed_parts(thing)]
    return list(found.values())


def _identities(contents: dict[Any, Any] | list[Any]) -> list[int]:
    return [*map(id, contents.values() if isinstance(contents, dict) else contents)]


class Snapshot:
    """Of all that these policies can keep."""

    def __init__(self, policies: list[Any]) -> None:
        self._held = [(thing, _contents(thing)) for thing in lasting_objects(policies)]

    def _changed(self) -> list[tuple[Any, Any]]:
        return [(thing, was) for thing, was in self._held if _identities(_contents(thing)) != _identities(was)]

    @property
    def has_changed(self) -> bool:
        return bool(self._changed())

    def restore(self) -> None:
        for thing, was in self._changed():
            if isinstance(thing, dict | list | set | deque):
                thing.clear()
                thing.extend(was) if isinstance(thing, list | deque) else thing.update(was)
            elif isinstance(thing, FunctionType):
                thing.__globals__.update(was)
            else:
                for name, value in was.items():
                    with suppress(AttributeError):  # it is read-only, so it has not changed
                        setattr(thing, name, value)
