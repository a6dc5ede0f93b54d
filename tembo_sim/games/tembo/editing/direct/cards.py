"""Savanna cards as grids to paint."""

from collections.abc import Mapping
from typing import Any, get_args

from tembo_sim.engine import svg
from tembo_sim.games.tembo.drawing import new_pieces, pieces, sheets
from tembo_sim.games.tembo.drawing.pieces import CELL
from tembo_sim.games.tembo.setup.components import Card, Components, Deck
from tembo_sim.games.tembo.setup.language.lexicon import symbol_names

_FIELDS = ("deck", "face", "footprint", "symbol")


def _brushes(components: Components) -> list[dict[str, str]]:
    names = {".": "no space"} | {mark: name for mark, name in pieces.SPACE_NAMES.items() if mark != "L"}
    names |= {mark: f"{colour} tree" for mark, colour in pieces.TREE_NAMES.items()}
    names |= {terrain.mark: name for name, terrain in components.terrains.items()}
    ground, style = svg.rect(0, 0, CELL, CELL, pieces.SAND), new_pieces.style_of(components)
    return [
        {
            "mark": mark,
            "name": name,
            "picture": svg.picture(CELL, CELL, ground, pieces.spaces((mark,), style), label=name),
        }
        for mark, name in names.items()
    ]


def _drawn(components: Components, card: Card) -> dict[str, Any]:
    """With the footprint's drawing in place of its name."""
    return card.model_dump(include=set(_FIELDS)) | {"footprint": components.footprints[card.footprint]}


def form(components: Components) -> dict[str, Any]:
    cards = [
        _drawn(components, card)
        | {"id": card.id, "picture": sheets.card(card, components.footprints[card.footprint], components).svg}
        for card in components.cards
    ]
    return {
        "cards": cards,
        "brushes": _brushes(components),
        "decks": get_args(Deck),
        "symbols": symbol_names(components),
    }


def section(components: Components, gesture: Mapping[str, Any]) -> dict[str, Any]:
    """A gesture has only the fields that were painted."""
    return {"cards": {"change": [{field: gesture[field] for field in ("id", *_FIELDS) if field in gesture}]}}


def between(before: Components, after: Components) -> dict[str, Any]:
    """Painting adds no card."""
    changed = {}
    for old, new in zip(before.cards, after.cards, strict=True):
        was, now = _drawn(before, old), _drawn(after, new)
        if fields := [field for field in _FIELDS if was[field] != now[field]]:
            changed[str(new.id)] = {field: getattr(new, field) for field in fields}
    return changed
