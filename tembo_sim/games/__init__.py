"""The built-in games. Each folder's `__init__` lists its own in `GAMES`, so adding a game edits nothing else."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tembo_sim.engine.contract.game import Game


@cache
def _locations() -> dict[str, str]:
    folders = (import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__) if module.ispkg)
    return {name: location for folder in folders for name, location in folder.GAMES.items()}


def game_names() -> list[str]:
    return sorted(_locations())


@cache
def builtin_game(name: str) -> "Game":
    """Import one game, and no other. Raises KeyError for a name that is not in `game_names()`."""
    module, _, class_name = _locations()[name].partition(":")
    return getattr(import_module(module), class_name)()
