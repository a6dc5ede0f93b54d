"""A study's files as they stood at one moment, and the versions of the experiment that drafts make of them."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.settings import bounds
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.reading.experiments import read_as_file, read_game
from tembo_sim.experiment.reading.files import Stamp, decode, read_bytes, stamp_of, stamping
from tembo_sim.experiment.reading.limits import MAX_YAML_BYTES
from tembo_sim.experiment.reading.nodes import Source
from tembo_sim.experiment.storage.whole_files import replace_file
from tembo_sim.workbench.editing.draft import Draft, drafted

Labels = Mapping[str, Any]


def levels_of(game: Game) -> range:
    """The values of the setting by which players make the game easier."""
    limits = bounds(game.settings_model.model_fields[game.insight.level]) if game.insight.level else {"ge": 1, "le": 0}
    return range(limits["ge"], limits["le"] + 1)


def cell_like(experiment: Experiment, labels: Labels) -> Cell:
    """The first that has the most of these labels."""
    return max(experiment.cells, key=lambda cell: sum(item in labels.items() for item in cell.labels.items()))


def axis_values(experiment: Experiment, axis: str) -> list[Any]:
    return list(dict.fromkeys(cell.labels[axis] for cell in experiment.cells))


@dataclass(frozen=True)
class Version:
    text: str
    experiment: Experiment


def _new_text(game: Game) -> str:
    tables, levels = game.kinds_of_table, levels_of(game)
    sweep = f"sweep:\n  {game.insight.level}: {levels[0]}..{levels[-1]}\n" if levels else ""
    return f"game: {game.name}\npolicy: {tables[len(tables) // 2] if tables else game.default_policy}\n{sweep}"


class Files:
    """Nothing is read until it is needed, so `stamps` has the files that were tried even if they cannot be read."""

    def __init__(self, path: Path, new_game: str | None) -> None:
        self.path, self._new_game = path, new_game
        self.stamps: dict[Path, Stamp] = {path: stamp_of(path)}
        self._read = lru_cache(maxsize=16)(self._read_afresh)

    @property
    def have_changed(self) -> bool:
        return any(stamp_of(path) != stamp for path, stamp in self.stamps.items())

    @property
    def is_new(self) -> bool:
        return self._new_game is not None and self.stamps[self.path] is None

    @cached_property
    def _content(self) -> bytes:
        if self._new_game is not None and self.is_new:
            return _new_text(read_game(self._new_game)).encode()
        return read_bytes(self.path, MAX_YAML_BYTES)

    @cached_property
    def saved(self) -> Version:
        text = decode(self._content, Source(str(self.path), self.path.parent))
        return Version(text, self._read(text))

    def _read_afresh(self, text: str, *overrides: str) -> Experiment:
        with stamping(self.stamps):
            return read_as_file(self.path, text, overrides)

    def saved_cell(self, labels: Labels, variant: str) -> Cell:
        return cell_like(self.saved.experiment, {**labels, "variant": variant})

    def version(self, draft: Draft) -> Version:
        """Raises InputError unless every cell can be played."""
        swept = {axis: values for axis, values in draft.swept.items() if axis in self.saved.experiment.axes}
        for axis, values in swept.items():  # the file may have gained them meanwhile
            known = axis_values(self.saved.experiment, axis)
            swept[axis] = [value for place, value in enumerate(values) if value not in (*known, *values[:place])]
        draft = draft.model_copy(update={"swept": swept})
        if any(layer.components for layer in draft.layers.values()):
            with suppress(InputError):
                return self._checked(draft, apart=False)
        return self._checked(draft, apart=True)

    def _checked(self, draft: Draft, apart: bool) -> Version:
        """Only the game knows what a section of components means, so it is asked whether the merging kept that."""
        text = drafted(self.saved.text, draft, apart)
        experiment = self._read(text)
        editor = experiment.game.editor
        for variant, layer in ((variant, layer) for variant, layer in draft.layers.items() if layer.components):
            meant = editor.edited(self.saved_cell({}, variant).setup.components, layer.components)
            if editor.changes(meant, cell_like(experiment, {"variant": variant}).setup.components):
                raise InputError("the file's own components undo this change. Make it in the file.")
        return Version(text, experiment)

    def by_level(self, version: Version, labels: Labels) -> dict[Any, Cell]:
        """The cell with these labels at each level that can be played, as if the file swept them."""
        experiment, cell = version.experiment, cell_like(version.experiment, labels)
        level, levels = experiment.game.insight.level, levels_of(experiment.game)
        if level is None:
            return {None: cell}
        if level not in experiment.axes or set(axis_values(experiment, level)) != set(levels):
            with suppress(InputError):
                experiment = self._read(version.text, f"sweep.{level}={levels[0]}..{levels[-1]}")
        others = {name: label for name, label in cell.labels.items() if name != level}
        cells = [each for each in experiment.cells if others.items() <= each.labels.items()]
        return {getattr(each.setup.settings, level): each for each in [*cells, cell]}

    def save(self, text: str) -> None:
        if self.have_changed:
            raise InputError("the files have just changed outside. Look at what they give now, and save again.")
        if not self.is_new and not os.access(self.path, os.W_OK):
            raise InputError(f"{self.path.name} is read-only, so nothing was saved")
        replace_file(
            self.path.resolve(), text.replace("\n", "\r\n" if b"\r" in self._content else "\n").encode(), sync=True
        )
