"""Unsaved edits as data, and the text that they would give the experiment's file.

All that the page shows is read from that text, so a saved file cannot play anything else.
"""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Self

from pydantic import BaseModel

from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.spelling import match
from tembo_sim.experiment.authoring.patching import APPEND, CannotPatch, Keys, patched, plain

POLICY = "policy"
SWEEP, ADD, DROP = "sweep", "add", "drop"


class Subject(NamedTuple):
    """A thing that an edit changes: the policy, a setting, or one of a kind of component."""

    variant: str
    kind: str  # `settings`, `sweep`, or a key of `components`
    name: str  # or a verb, such as `replace`, for all that it does to that kind

    def __str__(self) -> str:
        words = f"{self.name} {self.kind}" if self.name in (ADD, DROP) else f"{self.kind} {self.name}"
        words = words.removeprefix("settings ").removesuffix(" replace").replace("_", " ")
        return f"{words} in variant {self.variant}" if self.variant else words

    @property
    def overwrites(self) -> bool:
        """The other edits leave the rest of a list as the files have it, and so cannot clash with them."""
        return self.kind != SWEEP and self.name not in (ADD, DROP)


class Layer(BaseModel):
    """The edits to one variant, or to the whole experiment. The policy stands among the settings."""

    settings: dict[str, Any] = {}
    components: dict[str, Any] = {}


class Draft(BaseModel):
    layers: dict[str, Layer] = {}  # by variant; "" for the whole experiment
    swept: dict[str, list[Any]] = {}  # values that are added to axes
    origins: dict[str, str] = {}  # for each copied map, the one in the files that it came from

    def layer(self, variant: str) -> Layer:
        return self.layers.get(variant, Layer())

    def with_layer(self, variant: str, **parts: dict[str, Any]) -> Self:
        layers = self.layers | {variant: self.layer(variant).model_copy(update=parts)}
        return self.model_copy(update={"layers": {name: each for name, each in layers.items() if each != Layer()}})

    def sweeping(self, values: Mapping[str, Any]) -> Self:
        added = {axis: [*self.swept.get(axis, ()), value] for axis, value in values.items()}
        return self.model_copy(update={"swept": self.swept | added})

    def edits(self) -> dict[Subject, Any]:
        """With the value of each. A kind that is given as a list is added."""
        edits: dict[Subject, Any] = {Subject("", SWEEP, axis): values for axis, values in self.swept.items()}
        for variant, layer in self.layers.items():
            for kind, entries in (layer.components | {"settings": layer.settings}).items():
                named = entries if isinstance(entries, dict) else {ADD: entries}
                edits |= {Subject(variant, kind, name): value for name, value in named.items()}
        return edits

    def subjects(self) -> list[Subject]:
        """Those whose edits take the place of what the files say."""
        return [subject for subject in self.edits() if subject.overwrites]

    def without(self, subjects: Collection[Subject]) -> Self:
        def kept(variant: str, kind: str, entries: Any) -> Any:
            if not isinstance(entries, dict):
                return None if (variant, kind, ADD) in subjects else entries
            return {name: entry for name, entry in entries.items() if (variant, kind, name) not in subjects}

        draft = self.model_copy(update={"swept": kept("", SWEEP, self.swept)})
        for variant, layer in self.layers.items():
            components = {kind: left for kind, all in layer.components.items() if (left := kept(variant, kind, all))}
            draft = draft.with_layer(variant, settings=kept(variant, "settings", layer.settings), components=components)
        return draft


def _at(data: Any, *keys: Any) -> Any:
    for key in keys:
        data = data[key] if isinstance(key, int) else data.get(match(key, data)) if isinstance(data, dict) else None
    return data


def _variant_keys(document: Mapping[str, Any], variant: str) -> Keys:
    variants = _at(document, "variants")
    if not variant:
        return ()
    if isinstance(variants, list):
        found: Any = next((at for at, body in enumerate(variants) if str(_at(body, "name")) == variant), None)
    else:
        found = match(variant, variants or {})
    if found is None:
        raise InputError(f"the file no longer has the variant '{variant}'")
    return "variants", found


def own_items(text: str, variant: str, kind: str) -> Iterator[tuple[Keys, Any]]:
    """The components of one kind that the file itself lists, each with its keys."""
    document = plain(text)
    keys = (*_variant_keys(document, variant), "components")
    held = _at(document, *keys)
    for section in [(*keys, place) for place in range(len(held))] if isinstance(held, list) else [keys]:
        for listing in ((*section, kind), (*section, kind, "replace"), (*section, kind, ADD)):
            if isinstance(items := _at(document, *listing), list):
                yield from (((*listing, place), item) for place, item in enumerate(items))


@lru_cache(maxsize=256)  # a draft mostly repeats the patches of the one before it
def _patched_with_json(text: str, keys: Keys, value: str) -> str:
    return patched(text, keys, json.loads(value))


def _patched(text: str, keys: Keys, value: Any) -> str:
    return _patched_with_json(text, keys, json.dumps(value))


def _merging(held: Any, new: Any, keys: Keys) -> Iterator[tuple[Keys, Any]]:
    """The patches that merge a mapping into what the file holds at these keys."""
    if isinstance(new, dict) and (isinstance(held, str) or (held and isinstance(held, dict))):
        for name, entry in new.items():
            yield from _merging(_at(held, name), entry, (*keys, name))
    else:
        yield keys, new


def _component_patches(held: Any, section: Mapping[str, Any], keys: Keys) -> Iterator[tuple[Keys, Any]]:
    """A kind that is given as a list is added to the file's list of that kind, which may stand under a verb."""
    if isinstance(held, list) and held:
        held, keys = held[-1], (*keys, len(held) - 1)
    for kind, entries in section.items():
        own = _at(held, kind)
        if isinstance(entries, dict) or not own:
            yield from _merging(own, entries, (*keys, kind))
        elif isinstance(own, str):
            raise CannotPatch(f"the {kind} are in a file")
        else:
            verb = [name for name in own if isinstance(own[name], list)][-1:] if isinstance(own, dict) else []
            yield from (((*keys, kind, *verb, APPEND), entry) for entry in entries)


def _as_typed(value: Any) -> Any:
    """A name such as journey 7 needs no quotes."""
    return int(value) if isinstance(value, str) and value.isdecimal() and str(int(value)) == value else value


def drafted(text: str, draft: Draft, axes: Mapping[str, Sequence[Any]], apart: bool) -> str:
    """Components are merged into the file's own or, if `apart`, follow them as one more section.

    `axes` has the values that the file sweeps.
    """
    document = plain(text)
    for axis, known in axes.items():
        added = draft.swept.get(axis, [])
        added = [value for place, value in enumerate(added) if value not in (*known, *added[:place])]
        held = _at(document, SWEEP, axis)
        if added and isinstance(held, str) and "," in held:  # a list whose brackets were left out
            text = _patched(text, (SWEEP, axis), list(map(_as_typed, known)))
        for value in added:
            text = _patched(text, (SWEEP, axis, APPEND), _as_typed(value))
    for variant, layer in draft.layers.items():
        keys = _variant_keys(document, variant)
        for name, value in layer.settings.items():
            is_direct = name == POLICY or match(name, _at(document, *keys) or {}) is not None
            text = _patched(text, (*keys, name) if is_direct else (*keys, "settings", name), _as_typed(value))
        if layer.components and apart:
            text = _patched(text, (*keys, "components", APPEND), layer.components)
        elif layer.components:
            for patch in _component_patches(
                _at(document, *keys, "components"), layer.components, (*keys, "components")
            ):
                text = _patched(text, *patch)
    return text
