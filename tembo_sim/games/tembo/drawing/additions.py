"""An expansion's components, each with its mark and what it does: for the key, and for sheets of their own."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import Picture
from tembo_sim.engine.contract.legend import Entry
from tembo_sim.games.tembo.drawing import cards, new_pieces, pieces
from tembo_sim.games.tembo.drawing.cards import CARD_HEIGHT, CARD_WIDTH
from tembo_sim.games.tembo.drawing.pieces import AREA, CELL, centred
from tembo_sim.games.tembo.setup.components import Components
from tembo_sim.games.tembo.setup.language.descriptions import DESCRIPTIONS
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of
from tembo_sim.games.tembo.setup.language.sentences import sentence

_WIDTH, _PAD, _MARK_SIZE, _LINE, _LINE_LETTERS = 340, 12, 60, 17, 36
_KINDS = {"symbols": "a symbol on cards", "bonuses": "a bonus for building"}


def _additions(components: Components) -> Iterator[tuple[str, str, str, str]]:
    """Each one's section, name, mark (about 24 across, drawn about its middle) and description."""
    style = new_pieces.style_of(components)
    marks: dict[str, Callable[[str, Any], str]] = {
        "terrains": lambda _, terrain: centred(dict(style.spaces)[terrain.mark], CELL, CELL),
        "symbols": lambda name, _: svg.group(cards.symbol(name, style), scale=1.2),
        "bonuses": lambda name, _: centred(pieces.unbuilt(name), AREA, AREA, 0.44),
        "special_cards": lambda name, _: centred(cards.special_card(name), CARD_WIDTH, CARD_HEIGHT, 0.27),
        "predators": lambda name, _: new_pieces.predator(components, name, True),
        "pieces": lambda name, _: new_pieces.piece(name, True),
        "counters": lambda _, counter: pieces.counter(counter.start),
        "roles": lambda _, role: pieces.elephants(role.seats[0]) if role.seats else "",
    }
    for section, draw in marks.items():
        for name, component in getattr(components, section).items():
            yield section, name, draw(name, component), DESCRIPTIONS[section](name, component) or _KINDS[section]


def _entries(components: Components) -> Iterator[Entry]:
    yield from ((mark, f"{name}: {about}") for _, name, mark, about in _additions(components))
    if components.pieces:
        yield new_pieces.piece(next(iter(components.pieces)), False), "hollow: a piece that waits for the herd"
    if new_pieces.style_of(components).ruled_cards:
        yield pieces.rule_mark(), "this card has rules of its own"


def key_section(all_components: Iterable[Components]) -> dict[str, list[Entry]]:
    distinct = {id(components): components for components in all_components}.values()
    entries = list(dict.fromkeys(entry for components in distinct for entry in _entries(components)))
    return {"The expansion": entries} if entries else {}


def _sheet(name: str, mark: str, paragraphs: Sequence[str]) -> Picture:
    left, top, parts = 2 * _PAD + _MARK_SIZE, _PAD + _LINE / 2 + 2, []
    for paragraph in paragraphs:
        for line in textwrap.wrap(paragraph, _LINE_LETTERS):
            parts.append(svg.text(left, top, line, 12.5))
            top += _LINE
        top += 6
    parts.append(svg.group(mark, x=_PAD + _MARK_SIZE / 2, y=_PAD + _MARK_SIZE / 2, scale=2.3))
    height = max(top, 2 * _PAD + _MARK_SIZE)
    return Picture(name, name, svg.picture(_WIDTH, height, *parts, label=" ".join([f"{name}.", *paragraphs])))


def sheets(components: Components) -> dict[str, list[Picture]]:
    """Pictures of an expansion's components, by subject. Rules that no new component carries go under `rules`."""
    subjects: dict[str, list[Picture]] = {}
    left = list(rulebook_of(components).rules)
    for section, name, mark, about in _additions(components):
        own = [rule for rule in left if (rule.section, rule.carrier) == (section, name)]
        left = [rule for rule in left if rule not in own]
        paragraphs = [f"{about[0].upper()}{about[1:]}.", *map(sentence, own)]
        subjects.setdefault(section.replace("_", " "), []).append(_sheet(name, mark, paragraphs))
    if left:
        subjects["rules"] = [_sheet(rule.name, pieces.rule_mark(), [sentence(rule)]) for rule in left]
    return subjects
