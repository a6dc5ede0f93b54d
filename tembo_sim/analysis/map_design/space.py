"""The maps that an experiment could play, and its cells with one of them in place of its own."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.selection import CannotAnswer, cell_value, group_cells, is_policy_axis, narrowed
from tembo_sim.analysis.tuning.candidates import Candidate
from tembo_sim.analysis.tuning.targets import check_one_level
from tembo_sim.engine.contract.maps import Map, MapChange, MapMaker
from tembo_sim.engine.core.errors import InputError, SetupError
from tembo_sim.experiment.plan.model import Cell, Experiment

Boards = int | str | None

_SIZES = re.compile(r"(\d{1,9})(?: *(?:\.\.|-) *(\d{1,9}))?")


@dataclass(frozen=True)
class Space:
    """`experiment` has only the cells of one map, which is `own`."""

    experiment: Experiment
    maker: MapMaker
    own_name: str
    own: Map
    sizes: range

    def cells(self, drawn: Map, name: str | None = None) -> list[Cell] | None:
        """The experiment's cells with this map, or None if any of them cannot be played with it."""
        name = name or self.own_name
        cells = [replace(cell, setup=self.maker.with_map(cell.setup, name, drawn)) for cell in self.experiment.cells]
        with suppress(SetupError):
            for cell in cells:
                self.experiment.game.check(cell.setup)
            return cells
        return None

    def candidates(self, modes: Iterable[tuple[MapChange, ...]], seen: set[Map]) -> Iterator[Candidate]:
        """Yield a candidate for each series of changes that leads to a new, playable map. Adds the maps to `seen`."""
        for mode in modes:
            if (drawn := mode[-1].map) not in seen:
                seen.add(drawn)
                if cells := self.cells(drawn):
                    yield Candidate(mode, cells)

    def map_of(self, candidate: Candidate) -> Map:
        return candidate.mode[-1].map if candidate.mode else self.own

    def name_for(self, drawn: Map, edit: bool) -> str:
        """Such as `N-3fa1c` or, for a change to map 12, `12-v3fa1c`. The letters come from the map itself, so the maps
        of two searches can go into one experiment."""
        taken = {name.casefold() for name in self.maker.known(self.experiment.cells[0].setup)}
        marks = (zlib.crc32(drawn.model_dump_json().encode(), attempt) >> 12 for attempt in count())
        names = (f"{self.own_name[:26]}-v{mark:05x}" if edit else f"N-{mark:05x}" for mark in marks)
        return next(name for name in names if name.casefold() not in taken)

    def context(self) -> str:
        """`3 players, support 0, 2 and 5`: what the cells are played with."""
        game, parts = self.experiment.game, []
        for name in dict.fromkeys(["players", *game.always_recorded, *self.experiment.axes]):
            if name != self.maker.setting and not is_policy_axis(name):
                values = list(dict.fromkeys(cell_value(game, cell, name) for cell in self.experiment.cells))
                shown = formatting.listed(map(formatting.value_words, values)) if values[1:] else values[0]
                parts.append(formatting.naming([name], [shown]))
        return ", ".join(parts)


def _of_variant(experiment: Experiment, variant: str | None) -> Experiment:
    names = list(dict.fromkeys(str(cell.labels["variant"]) for cell in experiment.cells if "variant" in cell.labels))
    if variant is None and len(names) > 1:
        raise InputError(f"a map is made for one variant. Choose it with --variant, from: {', '.join(names)}.")
    if variant is not None and not names:
        raise InputError("this experiment has no variants. Leave out --variant.")
    return experiment if variant is None else narrowed(experiment, {"variant": [variant]})


def _read_sizes(boards: int | str, playable: Sequence[int]) -> range:
    found = _SIZES.fullmatch(str(boards).strip())
    if found is None:
        raise InputError(f"--boards takes one number or a range, as in 4..6; not '{boards}'.")
    fewest, most = sorted((int(found[1]), int(found[2] or found[1])))
    if fewest < playable[0] or most > playable[-1]:
        span = f"{playable[0]} to {playable[-1]}" if playable[1:] else playable[0]
        raise InputError(f"with these components and settings a map has {span} boards, so --boards cannot be {boards}.")
    return range(fewest, most + 1)


def _sizes(experiment: Experiment, maker: MapMaker, size: int, boards: Boards, edit: bool) -> range:
    playable = sorted(set.intersection(*(set(maker.sizes(cell.setup)) for cell in experiment.cells)))
    if not playable:
        raise CannotAnswer("these components and settings leave too few boards to make a map of.")
    if boards is None and edit:
        return range(min(playable[0], size), playable[-1] + 1)
    sizes = _read_sizes(max(size, playable[0]) if boards is None else boards, playable)
    if edit and size not in sizes:
        raise InputError(f"the changes start from a map of {size} boards, so --boards must include {size}.")
    return sizes


def read_space(experiment: Experiment, variant: str | None, boards: Boards, edit: bool) -> Space:
    if (maker := experiment.game.map_maker) is None:
        raise CannotAnswer(f"{experiment.game.name} has no map that `design` can make. `tune` searches its settings.")
    experiment = _of_variant(experiment, variant)
    check_one_level(experiment)
    if any(cell.pin for cell in experiment.cells):
        raise InputError(f"a pinned deal belongs to one {maker.setting}. Take `pin` out of the experiment.")
    name, *others = (key for (key,) in group_cells(experiment.game, dict(enumerate(experiment.cells)), [maker.setting]))
    if others and edit:
        raise InputError(f"--edit changes one {maker.setting}. Choose it, as with --set {maker.setting}={name}.")
    experiment = narrowed(experiment, {maker.setting: [name]})
    own = maker.known(experiment.cells[0].setup)[name]
    return Space(experiment, maker, name, own, _sizes(experiment, maker, maker.size(own), boards, edit))
