"""The lines beside the map that only an expansion needs. A game has the same ones from start to end."""

from tembo_sim.engine import svg
from tembo_sim.engine.contract.match import Match
from tembo_sim.games.tembo.drawing import cards, new_pieces, pieces
from tembo_sim.games.tembo.drawing.cards import CARD_HEIGHT, CARD_WIDTH
from tembo_sim.games.tembo.drawing.pieces import Style
from tembo_sim.games.tembo.rules import language as codes
from tembo_sim.games.tembo.setup.move_parts import verbs_in_play
from tembo_sim.games.tembo.views.view_parts import HandCard
from tembo_sim.games.tembo.views.views import TemboView

Fact = tuple[str, str, float]  # its heading, its content, and the height that it needs below its line

_CARD_SCALE, _CARDS_SHOWN = 0.66, 5


def card(seen: HandCard, style: Style) -> str:
    if seen.id is not None:
        return cards.card(seen.id, seen.face, seen.footprint, seen.symbols, style)
    if seen.name is not None:
        return cards.special_card(seen.name)
    faces = {"matriarch": cards.matriarch_card, "lion": cards.lion_card}
    return faces[seen.kind]() if seen.kind in faces else cards.card_back(seen.deck)


def _cards(heading: str, seen: tuple[HandCard, ...], style: Style) -> Fact:
    step = (CARD_WIDTH + 4) * _CARD_SCALE
    shown = [svg.group(card(c, style), x=step * n, y=-9, scale=_CARD_SCALE) for n, c in enumerate(seen[:_CARDS_SHOWN])]
    more = svg.text(step * _CARDS_SHOWN, 0, f"+{len(seen) - _CARDS_SHOWN}", 12) if seen[_CARDS_SHOWN:] else ""
    return heading, "".join(shown) + more or svg.text(0, 0, "none", fill=svg.MUTED), CARD_HEIGHT * _CARD_SCALE - 18


def _counter(value: int | tuple[int, ...]) -> str:
    if isinstance(value, int):
        return svg.group(pieces.counter(value), x=9)
    return "".join(
        svg.group(pieces.counter(own, svg.seat_colour(seat)), x=9 + 24 * seat) for seat, own in enumerate(value)
    )


def facts(view: TemboView, match: Match, style: Style) -> list[Fact]:
    components, verbs = match.setup.components, verbs_in_play(match)
    lines = [(name, svg.text(0, 0, f"{left} in the deck")) for name, left in view.special_cards_left.items()]
    lines += [(name, _counter(value)) for name, value in view.counters.items()]
    for name in components.pieces:
        with_herd = next((piece.with_herd for piece in view.pieces if piece.name == name), None)
        where = {True: "with the herd", False: "waiting", None: "off the map"}[with_herd]
        mark = "" if with_herd is None else svg.group(new_pieces.piece(name, with_herd), x=9)
        lines.append((name, mark + svg.text(24 * bool(mark), 0, where)))
    lines += [("Die", svg.text(0, 0, view.die or "not rolled yet"))] * (codes.ROLL in verbs)
    found: list[Fact] = [(svg.shortened(name[0].upper() + name[1:], 11), content, 0) for name, content in lines]
    found += [_cards("Next cards", view.next_cards, style)] * (codes.PEEK in verbs)
    return found
