"""An expansion's components, each with its mark and what it does: for the key, and for sheets of their own."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import Picture
from tembo_sim.engine.contract.legend import Entry
from tembo_sim.games.tembo.consequences import counted
from tembo_sim.games.tembo.drawing import cards, new_pieces, pieces
from tembo_sim.games.tembo.drawing.cards import CARD_HEIGHT, CARD_WIDTH
from tembo_sim.games.tembo.drawing.pieces import AREA, CELL, centred
from tembo_sim.games.tembo.rule_news import listed
from tembo_sim.games.tembo.setup.components import Components, Predator
from tembo_sim.games.tembo.setup.language.lexicon import LIONS
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of
from tembo_sim.games.tembo.setup.language.sentences import sentence

_WIDTH, _PAD, _MARK_SIZE, _LINE, _LINE_LETTERS = 340, 12, 60, 17, 36
_NAMED_AREAS = {
    "middle": "in the middle of the map",
    "start": "by the Start",
    "destination": "by the Destination",
    "herd": "with the herd",
    **{name: f"where the {name} does" for name in LIONS},
}


class Addition(NamedTuple):
    section: str
    name: str
    mark: str  # about 24 across, drawn about its middle
    facts: list[str]


def _starts(start: str | tuple[int, int]) -> str:
    return f"starts {_NAMED_AREAS[start] if isinstance(start, str) else f'in area {start[0]},{start[1]}'}"


def _predator_facts(name: str, predator: Predator) -> Iterator[str]:
    if predator.waits:
        yield "waits off the map"
    elif name not in LIONS:
        yield _starts(predator.start or "middle")
    if predator.speed is not None:
        yield f"takes {counted(predator.speed, 'step')} at a time"
    if predator.takes is not None:
        yield f"chases off at most {counted(predator.takes, 'elephant')}"
    yield from ["does not catch the Matriarch"] * (not predator.catches)
    yield from ["ignores Lion cards"] * (not predator.lion_cards)


def _additions(components: Components) -> Iterator[Addition]:
    style = new_pieces.style_of(components)
    for name, terrain in components.terrains.items():
        cost = terrain.cost if terrain.cost == "impassable" else f"takes {counted(terrain.cost, 'elephant')}"
        facts = [cost] + ["shelters from predators"] * terrain.shelters
        yield Addition("terrains", name, centred(dict(style.spaces)[terrain.mark], CELL, CELL), facts)
    for name in components.symbols:
        yield Addition("symbols", name, svg.group(cards.symbol(name, style), scale=1.2), ["a symbol on cards"])
    for name in components.bonuses:
        yield Addition("bonuses", name, centred(pieces.unbuilt(name), AREA, AREA, 0.44), ["a bonus for building"])
    for name, card in components.special_cards.items():
        decks = (
            f"{counted(card.copies, 'card')} in {'each of decks' if card.decks[1:] else 'deck'} {listed(card.decks)}"
        )
        yield Addition("special_cards", name, centred(cards.special_card(name), CARD_WIDTH, CARD_HEIGHT, 0.27), [decks])
    for name, predator in components.predators.items():
        yield Addition(
            "predators", name, new_pieces.predator(components, name, True), [*_predator_facts(name, predator)]
        )
    for name, piece in components.pieces.items():
        follows = "each placement" if piece.follows == "placements" else "the Matriarch"
        yield Addition("pieces", name, new_pieces.piece(name, True), [_starts(piece.start), f"follows {follows}"])
    for name, counter in components.counters.items():
        facts = ["each player's counter" if counter.per_player else "the team's counter", f"goes up to {counter.most}"]
        yield Addition("counters", name, pieces.counter(counter.start), facts)
    for name, role in components.roles.items():
        seats = f"seat{'s' * len(role.seats[1:2])} {listed(role.seats)}" if role.seats else "no seat"
        mark = pieces.elephants(role.seats[0]) if role.seats else ""
        yield Addition("roles", name, mark, [f"the role of {seats}"])


def _entries(components: Components) -> Iterator[Entry]:
    for addition in _additions(components):
        yield addition.mark, ": ".join(filter(None, [addition.name, "; ".join(addition.facts)]))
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
    """By subject. Under `rules` are those that no new component carries."""
    subjects: dict[str, list[Picture]] = {}
    left = list(rulebook_of(components).rules)
    for section, name, mark, facts in _additions(components):
        own = [rule for rule in left if (rule.section, rule.carrier) == (section, name)]
        left = [rule for rule in left if rule not in own]
        about = " ".join(f"{fact[0].upper()}{fact[1:]}." for fact in facts)
        subjects.setdefault(section.replace("_", " "), []).append(
            _sheet(name, mark, [*filter(None, [about]), *map(sentence, own)])
        )
    if left:
        subjects["rules"] = [_sheet(rule.name, pieces.rule_mark(), [sentence(rule)]) for rule in left]
    return subjects
