"""Work something out once for a Components object, which the thousands of cells of a sweep may share."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from tembo_sim.games.tembo.setup.components import Components

Result = TypeVar("Result")
_MOST_REMEMBERED = 128


def once_per_components(function: Callable[[Components], Result]) -> Callable[[Components], Result]:
    """Cache a function by the identity of its components, since comparing them is slow.

    The cache holds each object, so that no other can be given its id.
    """
    known: dict[int, tuple[Components, Result]] = {}

    @wraps(function)
    def remembered(components: Components) -> Result:
        found = known.get(id(components))
        if found is None:
            if len(known) >= _MOST_REMEMBERED:
                known.clear()
            found = known[id(components)] = components, function(components)
        return found[1]

    return remembered
