"""How a game makes and changes its maps, so that `design` can search among them."""

from random import Random
from typing import Any, ClassVar, NamedTuple

from tembo_sim.engine.contract.drawing import Picture
from tembo_sim.engine.core.settings import Setup

Map = Any  # a Model that can be hashed


class MapChange(NamedTuple):
    """One step from a map. `kind` is the sort of thing that changes, and `words` a clause that says how."""

    kind: str
    words: str
    map: Map


class MapMaker:
    """An optional part of a game. A map is one of its components, and its size is its number of boards."""

    setting: ClassVar[str]  # the one that names the map in play, and also the game's word for a map
    second_policies: ClassVar[tuple[str, ...]]  # quick and unlike each other; the first that did not search checks

    def known(self, setup: Setup) -> dict[str, Map]:
        """The set-up's maps by name."""
        raise NotImplementedError

    def size(self, drawn: Map) -> int:
        raise NotImplementedError

    def sizes(self, setup: Setup) -> range:
        """The sizes that can be played with this set-up."""
        raise NotImplementedError

    def random(self, like: Map, size: int, generator: Random) -> Map:
        """A legal map. All that is not its layout, such as rules of its own, comes from `like`."""
        raise NotImplementedError

    def changes(self, drawn: Map, sizes: range) -> list[MapChange]:
        """Every legal map of these sizes that is one step away, each once."""
        raise NotImplementedError

    def distance(self, one: Map, other: Map) -> float:
        """The share of the two that differs, from 0 to 1, when they are laid over each other as well as can be."""
        raise NotImplementedError

    def features(self, drawn: Map) -> list[float]:
        """Numbers, as many for every map, that go with how it plays. A search learns for itself what they are worth."""
        raise NotImplementedError

    def with_map(self, setup: Setup, name: str, drawn: Map) -> Setup:
        """The set-up that adds this map to its components, and plays it."""
        raise NotImplementedError

    def edits(self, name: str, drawn: Map) -> dict[str, Any]:
        """The `components:` section of an experiment file that adds this map."""
        raise NotImplementedError

    def picture(self, setup: Setup, name: str, drawn: Map) -> Picture:
        raise NotImplementedError
