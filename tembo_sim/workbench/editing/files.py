"""A study's files as they stood at one moment, and the versions of the experiment that drafts make of them."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.settings import bounds
from tembo_sim.experiment.authoring.patching import REMOVED, Keys, patched
from tembo_sim.experiment.authoring.rewriting import rewritten
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.reading.experiments import read_as_file, read_game
from tembo_sim.experiment.reading.files import Stamp, decode, read_bytes, stamp_of, stamping
from tembo_sim.experiment.reading.limits import MAX_YAML_BYTES
from tembo_sim.experiment.reading.nodes import Source
from tembo_sim.experiment.storage.whole_files import replace_file
from tembo_sim.workbench.editing.draft import ADD, DROP, Draft, drafted, own_items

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

    def components(self, variant: str) -> Any:
        return cell_like(self.experiment, {"variant": variant}).setup.components

    def has_components_of(self, other: "Version") -> bool:
        editor = other.experiment.game.editor
        variants = {str(cell.labels.get("variant", "")) for cell in other.experiment.cells}
        return not any(editor.changes(self.components(variant), other.components(variant)) for variant in variants)


def _new_text(game: Game) -> str:
    tables, levels = game.kinds_of_table, levels_of(game)
    sweep = f"sweep:\n  {game.insight.level}: {levels[0]}..{levels[-1]}\n" if levels else ""
    return f"game: {game.name}\npolicy: {tables[len(tables) // 2] if tables else game.default_policy}\n{sweep}"


class Files:
    """Nothing is read until it is needed, so `stamps` has the files that were tried even if they cannot be read."""

    def __init__(self, path: Path, new_game: str | None) -> None:
        self.path, self._new_game = path, new_game
        self.stamps: dict[Path, Stamp] = {path: stamp_of(path)}
        self._source = Source(str(path), path.parent)
        self._read = lru_cache(maxsize=16)(self._read_afresh)
        self._version = lru_cache(maxsize=16)(self._version_afresh)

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
        text = decode(self._content, self._source)
        return Version(text, self._read(text))

    @property
    def notices(self) -> list[str]:
        """What `check` says of them."""
        notices = self.saved.experiment.notices
        return [*self._source.notices, *notices]

    def _read_afresh(self, text: str, *overrides: str) -> Experiment:
        with stamping(self.stamps):
            return read_as_file(self.path, text, overrides)

    def saved_cell(self, labels: Labels, variant: str) -> Cell:
        return cell_like(self.saved.experiment, {**labels, "variant": variant})

    def version(self, draft: Draft) -> Version:
        """Raises InputError unless every cell can be played."""
        return self._version(draft.model_dump_json())

    def _version_afresh(self, draft_json: str) -> Version:
        """Components mean what they would as a last section. A neater text is taken if the game reads it the same."""
        draft = Draft.model_validate_json(draft_json)
        meant = self._drafted(self.saved.text, draft, apart=True)
        for apart in (False, True) if any(layer.components for layer in draft.layers.values()) else ():
            with suppress(InputError):
                neater = self._drafted(*self._with_dropped_items_deleted(draft), apart)
                if neater.has_components_of(meant):
                    return neater
        return meant

    def _drafted(self, text: str, draft: Draft, apart: bool) -> Version:
        saved = self.saved.experiment
        text = drafted(text, draft, {axis: axis_values(saved, axis) for axis in saved.axes}, apart)
        return Version(text, self._read(text))

    def _with_dropped_items_deleted(self, draft: Draft) -> tuple[str, Draft]:
        """What the file itself lists needs no `drop`. Gives the text without it, and the rest of the draft."""
        text = self.saved.text
        for subject, dropped in ((each, value) for each, value in draft.edits().items() if each.name == DROP):
            variant, kind, _ = subject
            others = []
            for entry in dropped:
                if keys := next(self._places_of(entry, text, variant, kind), None):
                    text = patched(text, keys, REMOVED)
                else:
                    others.append(entry)
            section = dict(draft.layer(variant).components)
            verbs = section.pop(kind)
            if rest := (verbs | {DROP: others} if others else verbs.get(ADD)):
                section[kind] = rest
            draft = draft.with_layer(variant, components=section)
        return text, draft

    def _places_of(self, entry: Any, text: str, variant: str, kind: str) -> Iterator[Keys]:
        """Where the text lists it, the last place first. Only the game knows which spellings mean the same."""

        def without(item: Any) -> Any:
            with suppress(InputError):
                return self.saved.experiment.game.editor.edited(self.saved.components(variant), {kind: {DROP: [item]}})

        if (meant := without(entry)) is not None:
            yield from (keys for keys, item in reversed([*own_items(text, variant, kind)]) if without(item) == meant)

    def beneath(self, draft: Draft, variant: str) -> Version:
        """What a variant's edits are made on. Edits to the whole experiment may date from before it had variants."""
        if variant and draft.layer("").components:
            with suppress(InputError):
                return self.version(Draft(layers={"": draft.layer("")}, swept=draft.swept))
        return self.saved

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
        replace_file(self.path.resolve(), rewritten(self._content, text), sync=True)
