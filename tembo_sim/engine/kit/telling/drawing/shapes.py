"""Cards, counters and rows of numbers, each as a block that knows where its items lie."""

import math
import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import Box
from tembo_sim.engine.kit.parts.components import Components
from tembo_sim.engine.kit.parts.kinds import Dice, Names, Roles
from tembo_sim.engine.kit.telling.tabletop import Share, Tabletop, spoken

Spot = tuple[str, int, int]  # a part or a board, a row of it, and an index in that row

GAP, CAPTION = 4, 18
EDGE, GROUND, BACK, CHANGED = "#b9b5a6", "#f1eee2", "#46607c", "#f0a800"
_STRIP, _LINE, _LETTER = 18, 12, 0.58  # a letter's usual width is this share of its size
_TEXT_LINES, _MOST_LINES = 4, 7  # on a card
_TINTS = ("#f7dc7a", "#b5dc9c", "#b3d7f2", "#f8b878", "#d5bfe8", "#f9c3d6", "#9fdcd0", "#d9b896", "#cfd3d8", "#dfe59a")


class Block(NamedTuple):
    """Its size depends on the set-up alone, so that nothing moves about during a game."""

    width: float
    height: float
    body: str
    spots: Mapping[Spot, Box] = {}

    def at(self, x: float, y: float) -> "Block":
        spots = {spot: (box[0] + x, box[1] + y, box[2], box[3]) for spot, box in self.spots.items()}
        return Block(self.width + x, self.height + y, svg.group(self.body, x=x, y=y), spots)


def joined(*blocks: Block) -> Block:
    width, height = max((each.width for each in blocks), default=0), max((each.height for each in blocks), default=0)
    spots = {spot: box for block in blocks for spot, box in block.spots.items()}
    return Block(width, height, "".join(block.body for block in blocks), spots)


def flowed(blocks: Iterable[Block], width: float, gap: float) -> Block:
    """In rows, from left to right."""
    placed, x, y, bottom = [], 0.0, 0.0, 0.0
    for block in blocks:
        if x and x + block.width > width:
            x, y = 0, bottom + min(gap, 8)
        placed.append(block.at(x, y))
        x, bottom = x + block.width + gap, max(bottom, y + block.height)
    return joined(*placed)


def width_of(text: str, size: float) -> float:
    return _LETTER * size * len(text)


def fitted(x: float, y: float, text: str, width: float, size: float, fill: str = svg.INK, bold: bool = False) -> str:
    """Centred, and made smaller and then shorter until it fits."""
    width /= 1.12 if bold else 1
    size = max(min(size, width / max(1, width_of(text, 1))), min(size, 8.5))
    return svg.text(
        x, y, svg.shortened(text, int(width / size / _LETTER + 0.01)), size, fill, anchor="middle", bold=bold
    )


def captioned(caption: str, block: Block, count: int | None = None) -> Block:
    width = width_of(caption, 12) + 28 * (count is not None)
    text = svg.text(1, 8, caption if count is None else f"{caption} ({count})", 12, svg.MUTED)
    return joined(Block(width, CAPTION, text), block.at(0, CAPTION))


def frame(width: float, height: float, fill: str, is_changed: bool = False, **more: object) -> str:
    edge = {"stroke": CHANGED, "stroke_width": 2.5} if is_changed else {"stroke": EDGE}
    return svg.rect(0, 0, width, height, fill, rx=5, **edge, **more)


def disc(mark: object, colour: str, radius: float = 9) -> str:
    face = svg.text(0, 0, mark, 1.25 * radius, svg.WHITE, anchor="middle", bold=True)
    return svg.circle(0, 0, radius, colour, stroke=svg.WHITE) + face


def _badge(x: float, y: float, text: object) -> str:
    width = width_of(str(text), 11) + 10
    pill = svg.rect(x - width, y - 15, width, 15, svg.INK, rx=7.5)
    return pill + svg.text(x - width / 2, y - 7.5, text, 11, svg.WHITE, anchor="middle", bold=True)


def back(width: float, height: float) -> str:
    return frame(width, height, BACK) + svg.rect(4, 4, width - 8, height - 8, stroke="#9db1c7", rx=3)


def _kind_column(table: Tabletop, of: Components) -> str | None:
    """The first column of words that rows share."""
    rows = table.rows(of).values()
    shared = (name for name, kind in of.columns.items() if kind is str and len({row[name] for row in rows}) < len(rows))
    return next((name for name in shared if name != "text"), None)


def _kinds(table: Tabletop, of: Names) -> list[str]:
    column = _kind_column(table, of) if isinstance(of, Components) else None
    return [str(table.cells(of, row).get(column, "")) if column else name for row, name in enumerate(table.names(of))]


class Faces:
    """How the cards of one table look. They are coloured by their kind, or else by their name."""

    def __init__(self, table: Tabletop, of: Names | None) -> None:
        self._table, self._of, self.kinds = table, of, _kinds(table, of) if of else []
        decks = (
            part.of for part in table.layout.parts.values() if hasattr(part, "deck") and not isinstance(part, Roles)
        )
        every_kind = [kind for deck in dict.fromkeys(map(_hashable, decks)) if deck for kind in _kinds(table, deck)]
        self._tints = {
            kind: _TINTS[at % len(_TINTS)] for at, kind in enumerate(dict.fromkeys(filter(None, every_kind)))
        }
        lines = max((len(self.lines(card)) for card in range(len(self.kinds))), default=0)
        self.width, self.height = (40, 56) if of is None else (76, 46 + _LINE * lines) if lines else (64, 56)

    def tint(self, card: int) -> str:
        return self._tints.get(self.kinds[card], GROUND) if 0 <= card < len(self.kinds) else svg.WHITE

    def lines(self, card: int) -> list[str]:
        lines = []
        for column, cell in self._table.cells(self._of, card).items():
            is_plain = isinstance(cell, str) and (column == "text" or cell == self.kinds[card])
            text = str(cell) if is_plain else f"{spoken(column)} {cell}"
            lines += textwrap.wrap(text, 13, max_lines=_TEXT_LINES, placeholder="…")
        return lines[:_MOST_LINES]

    def tip(self, card: int) -> str:
        cells = (f"{spoken(column)}: {cell}" for column, cell in self._table.cells(self._of, card).items())
        return "\n".join([self._table.name(self._of, card), *cells])

    def card(self, card: int | None, is_changed: bool = False, is_known: bool = False) -> str:
        width, height = self.width, self.height
        if card is None:
            return back(width, height)
        name, lines = self._table.name(self._of, card), self.lines(card)
        shapes = [
            svg.tooltip(self.tip(card)),
            frame(width, height, svg.WHITE if lines else self.tint(card), is_changed),
        ]
        names = textwrap.wrap(name, 10, max_lines=2, placeholder="…", break_long_words=False) or [""]
        middle, size = (15, 12) if lines else (height / 2 - 4 * (self._of is not None), 12 if self._of else 18)
        shapes += [svg.rect(1.5, 1.5, width - 3, 27, self.tint(card), rx=4)] * bool(lines)
        for row, line in enumerate(names):
            shapes.append(
                fitted(width / 2, middle + 12 * (row - (len(names) - 1) / 2), line, width - 4, size, bold=True)
            )
        shapes += [fitted(width / 2, 38 + _LINE * row, line, width - 4, 10.5) for row, line in enumerate(lines)]
        return "".join(shapes) + known_mark(width, height) * is_known

    def strip(self, text: str, card: int | None, is_changed: bool = False, is_known: bool = False) -> str:
        """A card of which only an edge shows."""
        fill, ink, tip = (BACK, svg.WHITE, "") if card is None else (self.tint(card), svg.INK, self.tip(card))
        ground = frame(self.width, _STRIP - 2, fill, is_changed, stroke_dasharray="3 2" if is_known else None)
        return svg.tooltip(f"{text}\n{tip}".strip()) + ground + fitted(self.width / 2, 8, text, self.width - 3, 11, ink)


def _hashable(of: Names | None) -> Names | None:
    return tuple(of) if isinstance(of, list) else of


def known_mark(width: float, height: float) -> str:
    label = svg.text(width / 2, height - 6, "known", 9.5, svg.WHITE, anchor="middle")
    return (
        svg.rect(0, 0, width, height, stroke=BACK, stroke_width=2.5, rx=5)
        + svg.rect(0, height - 12, width, 12, BACK, rx=4)
        + label
    )


def _empty(faces: Faces) -> str:
    return frame(faces.width, faces.height, "none", stroke_dasharray="4 3")


def spread(table: Tabletop, faces: Faces, share: Share, old: Sequence[int | None], slots: int) -> Block:
    """Side by side. If there is no room for that, like cards are stacked, and then only their edges show."""
    stacks: dict[object, list[int]] = {}
    for index, card in enumerate(share.items):
        stacks.setdefault(card if len(share.items) > slots else index, []).append(index)
    gained, step = Counter(share.items) - Counter(old), faces.width + GAP
    deep = 1 if len(stacks) <= slots else int(faces.height + 2) // _STRIP
    shown, blocks = list(stacks.values()), [Block(slots * step - GAP, faces.height, "" if stacks else _empty(faces))]
    if len(shown) > slots * deep:
        earlier, shown = shown[: 1 - slots * deep], [[], *shown[1 - slots * deep :]]
        cards = [share.items[index] for stack in earlier for index in stack]
        tip = svg.tooltip(", ".join("?" if card is None else table.name(share.part.of, card) for card in cards))
        blocks.append(Block(0, 0, svg.group(tip, fitted(faces.width / 2, 8, f"+{len(cards)}", faces.width, 11))))
    for place, stack in ((place, stack) for place, stack in enumerate(shown) if stack):
        card, copies = share.items[stack[0]], f"×{len(stack)}" * (len(stack) > 1)  # noqa: RUF001
        is_new = card is not None and any(share.items[index + 1 :].count(card) < gained[card] for index in stack)
        if deep == 1:
            body = faces.card(card, is_new, share.is_hidden) + _badge(faces.width + 2, faces.height + 3, copies) * bool(
                copies
            )
        else:
            name = "" if card is None else table.name(share.part.of, card)
            body = faces.strip(
                f"{copies[1:]} {name}".strip() if share.part.of else name + copies, card, is_new, share.is_hidden
            )
        box = (0, 0, faces.width, faces.height if deep == 1 else _STRIP - 2)
        spots = {(share.name, share.row, index): box for index in stack}
        blocks.append(Block(0, 0, body, spots).at(step * (place // deep), _STRIP * (place % deep)))
    return captioned(share.noun, joined(*blocks), len(share.items))


def stack(table: Tabletop, faces: Faces, share: Share) -> Block:
    """Face down, with the cards that are known, from the top down."""
    count, room = len(share.items), int(faces.height - 4) // _STRIP
    known = [(depth, card) for depth, card in enumerate(reversed(share.items), 1) if card is not None]
    places = {count: "last", 1: "top"}
    texts = [f"{places.get(depth, depth)}: {table.name(share.part.of, card)}" for depth, card in known]
    strips = [faces.strip(text, card, is_known=True) for text, (_, card) in zip(texts, known, strict=True)]
    if strips[room:]:
        strips[room - 1 :] = [svg.tooltip("\n".join(texts)) + faces.strip(f"+{len(strips) - room + 1}", None)]
    body = back(faces.width, faces.height) if count else _empty(faces)
    body += "".join(svg.group(strip, y=3 + _STRIP * row) for row, strip in enumerate(strips))
    return captioned(share.noun, Block(faces.width, faces.height, body), count)


def supply(faces: Faces, share: Share, old: Sequence[int], width: float) -> Block:
    stacks = []
    for card, left in enumerate(share.items):
        face = svg.group(faces.card(card, left != old[card]), opacity=None if left else 0.35)
        spots = {(share.name, share.row, card): (0, 0, faces.width, faces.height)}
        stacks.append(Block(faces.width, faces.height, face + _badge(faces.width + 2, faces.height + 3, left), spots))
    return captioned(share.noun, flowed(stacks, width, GAP))


def _value_width(table: Tabletop, of: Names | None, least: float) -> float:
    return max(least, min(90, 8 + max((width_of(name, 12) for name in table.names(of)), default=0)))


def counter(table: Tabletop, share: Share, old: Sequence[int]) -> Block:
    """A Number, beside its name and its meaning."""
    meaning = textwrap.wrap(share.part.meaning, 26, max_lines=2, placeholder="…") * (share.part.meaning != share.noun)
    room, height = _value_width(table, share.part.of, 40), max(26, 16 + 11 * len(meaning))
    width = room + 10 + max(width_of(share.noun, 12), *(width_of(line, 10) for line in meaning), 0)
    shapes = [
        svg.tooltip(share.part.meaning or share.noun),
        frame(width, height, svg.WHITE, share.items != old),
        fitted(room / 2 + 1, height / 2, table.name(share.part.of, share.items[0]), room - 4, 16, bold=True),
        svg.text(room + 2, height / 2 - 5.5 * len(meaning), share.noun, 12),
        *(svg.text(room + 2, 20 + 11 * row, line, 10, svg.MUTED) for row, line in enumerate(meaning)),
    ]
    return Block(width, height, "".join(shapes))


def cells(table: Tabletop, share: Share, old: Sequence[int | None], width: float) -> Block:
    """A row of numbers or dice, each under its index or its name. One that is called a board is square if it can be."""
    part, blocks, side = share.part, [], math.isqrt(len(share.items))
    room = max(_value_width(table, part.of, 40), min(58, _value_width(table, part.along, 0)))
    for index, value in enumerate(share.items):
        is_die, name = isinstance(part, Dice), table.name(part.along, index)
        body = back(room, 38) if value is None else frame(room, 38, svg.WHITE, value != old[index])
        body += "" if is_die else fitted(room / 2, 8, name, room - 3, 9.5, svg.MUTED)
        if value is not None:
            ink = svg.INK if value or part.of else EDGE
            body += fitted(room / 2, 19 if is_die else 25, table.name(part.of, value), room - 4, 17, ink, bold=True)
        blocks.append(
            Block(
                room,
                38,
                svg.tooltip(name) * bool(part.along) + body,
                {(share.name, share.row, index): (0, 0, room, 38)},
            )
        )
    is_square = share.name in ("board", "grid", "cells") and side**2 == len(blocks) and len(part.shape) == 1
    return flowed(blocks, side * (room + GAP) if is_square else math.inf if len(part.shape) == 2 else width, GAP)
