"""Names and lists of values as they are typed in a question's options."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading.nodes import Source, from_data
from tembo_sim.experiment.reading.sweeps import axis_values


def read_items(text: str, name: str) -> list[Any]:
    """The items of `1,3` or `1..4`, with ranges written out and nothing else read."""
    node = from_data(text.strip().removeprefix("[").removesuffix("]"), Source(None, Path()))
    return [item.value for item in axis_values(node, name, float)]


def read_pairs(options: Iterable[str] | None, option: str) -> dict[str, str]:
    """Options that are each `NAME=VALUE`."""
    pairs: dict[str, str] = {}
    for text in options or ():
        name, _, value = (part.strip() for part in text.partition("="))
        if not name or not value:
            raise InputError(f"{option} takes NAME=VALUE, not '{text}'.")
        if spelling.fold(name) in pairs:
            raise InputError(f"{option} names {name} twice. List its values once, as in {name}=1,2 or {name}=1..4.")
        pairs[spelling.fold(name)] = value
    return pairs
