"""Edits to Tembo's components, as docs/editing.md describes them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from tembo_sim.engine.contract.editing import Change, Editor, Keys, Notify, ignore_notice
from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.errors import SetupError
from tembo_sim.games.tembo.editing import values
from tembo_sim.games.tembo.editing.changes import changes
from tembo_sim.games.tembo.editing.draft import Draft
from tembo_sim.games.tembo.editing.fields import Section
from tembo_sim.games.tembo.editing.listings import listings
from tembo_sim.games.tembo.editing.overrides import Overrides
from tembo_sim.games.tembo.editing.schema import components_schema
from tembo_sim.games.tembo.editing.sections import SECTIONS
from tembo_sim.games.tembo.editing.starter import starter_files
from tembo_sim.games.tembo.setup.components import Board, Components, published_components

__all__ = ["TemboEditor"]


class TemboEditor(Editor):
    def file_keys(self, edits: Mapping[str, Any]) -> list[Keys]:
        return [listing.keys for listing in listings(edits) if _names_file(listing.verb, listing.content)]

    def table_columns(self, keys: Keys) -> Sequence[str]:
        return list(_section_at(keys).spellings)

    def optional_columns(self, keys: Keys) -> Sequence[str]:
        section = _section_at(keys)
        return [name for name, field in section.spellings.items() if name != field or section.fields[name].is_optional]

    def fits_column(self, keys: Keys, column: str, text: str) -> bool:
        section = _section_at(keys)
        field = section.fields.get(column)
        is_for_new_cards = column == "copies" and section.name == "cards"
        if field is None or (is_for_new_cards and any(spelling.squash(key) in ("change", "drop") for key in keys)):
            return False
        try:
            value = field.read(text)
        except SetupError:
            return False
        is_footprint = column == "footprint" and spelling.match(value, published_components().footprints) is not None
        return is_footprint or re.fullmatch(field.looks, str(value), re.DOTALL) is not None

    def edited(self, components: Components, edits: Mapping[str, Any], notify: Notify = ignore_notice) -> Components:
        return _edited(components, {(): edits}, notify)

    def edited_in_layers(self, components: Components, layers: Sequence[Mapping[str, Any]], notify: Notify) -> Any:
        """The layers are checked together, so one may name what a later one defines."""
        return _edited(components, {(place,): edits for place, edits in enumerate(layers)}, notify)

    def changes(self, before: Components, after: Components) -> list[Change]:
        return changes(before, after)

    def choices(self, components: Components) -> Mapping[str, Sequence[str]]:
        return {"journey": list(components.journeys)}

    def schema(self) -> dict[str, Any]:
        return components_schema()

    def starter_files(self, components: Components) -> dict[str, str]:
        return starter_files(components)


def _edited(components: Components, layers: Mapping[Keys, Mapping[str, Any]], notify: Notify) -> Components:
    draft = Draft(components, Overrides(notify))
    for keys, edits in layers.items():
        draft.carry_out(listings(edits, keys))
    edited = draft.finished()
    for name, board in edited.boards.items():
        if draft.written("boards", name) and _has_empty_outer_side(board):
            notice = f"board {name}: its landmark has no space on one outer side. A Start there shuts the herd in."
            notify(notice, draft.origin(("boards", name, "landmark")))
    return edited


def _section_at(keys: Keys) -> Section:
    return SECTIONS[values.choice(keys[0], SECTIONS, "kind of component")]


def _names_file(verb: str, content: Any) -> bool:
    if not isinstance(content, str):
        return False
    return verb != "drop" or content.strip().casefold().endswith((".csv", ".tsv", ".xlsx", ".yaml", ".yml"))


def _has_empty_outer_side(board: Board) -> bool:
    rows = board.landmark.split("/")
    return "..." in (rows[0], "".join(row[0] for row in rows))
