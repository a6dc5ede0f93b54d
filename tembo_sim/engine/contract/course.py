"""What a `learned` bot is trained on. An experiment has one course, so its cells are all played by the same bot."""

import json
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from tembo_sim.engine.contract.policy import short_hash
from tembo_sim.engine.core.settings import Setup

MOST_SETUPS = 200  # of a larger sweep, this many are picked at random

COMPONENTS = ""  # stands for them among the names of the settings


def _text_of(components: Any) -> str:
    return "" if components is None else components.model_dump_json()


def traits(setup: Setup) -> dict[str, Any]:
    """What a bot remembers of a set-up that it was trained on: each setting's value, and a hash of the components."""
    return setup.settings.model_dump(mode="json") | {COMPONENTS: short_hash(_text_of(setup.components).encode())}


class Course:
    """`bots` has weights that need no training, by lesson. A course that was stored or sent keeps its `name`."""

    def __init__(
        self, setups: Iterable[Setup], seed: int, bots: Mapping[str, bytes] | None = None, name: str | None = None
    ) -> None:
        self._setups, self.seed, self.bots = tuple(setups), seed, dict(bots or {})
        if name is not None:
            vars(self)["name"] = name

    @cached_property
    def _by_hash(self) -> dict[str, Setup]:
        """In an order that does not depend on that of the cells."""
        components = {id(setup.components): setup.components for setup in self._setups}
        texts = {key: _text_of(each) for key, each in components.items()}
        found = {
            short_hash(
                json.dumps([setup.settings.resolved(), texts[id(setup.components)]], default=str).encode()
            ): setup
            for setup in self._setups
        }
        return {key: found[key] for key in sorted(found)}

    @property
    def setups(self) -> list[Setup]:
        return list(self._by_hash.values())[:MOST_SETUPS]

    @cached_property
    def name(self) -> str:
        return short_hash(json.dumps([self.seed, *self._by_hash]).encode())

    def lesson(self, games: int | None, start: bytes) -> str:
        """Names one training: of this many games, or the default, from these weights or from none."""
        return short_hash(f"{self.name} {games}".encode(), start)

    def experience(self, earlier: Mapping[str, list[Any]]) -> dict[str, list[Any]]:
        """The values of each of the `traits` that a bot has met, once it has taken this course too."""
        seen = {name: list(values) for name, values in earlier.items()}
        for setup in self.setups:
            for name, value in traits(setup).items():
                if value not in seen.setdefault(name, []):
                    seen[name].append(value)
        return seen

    def with_bots(self, bots: Mapping[str, bytes]) -> "Course":
        return Course(self._setups, self.seed, self.bots | dict(bots), vars(self).get("name"))

    def widened(self, setups: Iterable[Setup]) -> "Course":
        wider = Course([*self._setups, *setups], self.seed)
        return self if len(wider._by_hash) == len(self._by_hash) else wider
