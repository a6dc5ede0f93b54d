"""A move, and what came of it, in a sentence or two."""

from collections.abc import Iterable

from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.games.tembo.notation.consequences import Consequences, area_words, counted
from tembo_sim.games.tembo.notation.rule_news import deeds_of, roll_news, rule_label, rule_sentences
from tembo_sim.games.tembo.rules.grid import coordinates
from tembo_sim.games.tembo.rules.state import DOUBLING, MATRIARCH_CARD, NEW_BONUS
from tembo_sim.games.tembo.setup.language.lexicon import bonus_names
from tembo_sim.games.tembo.setup.language.meaning import Meaning
from tembo_sim.games.tembo.setup.language.sentences import listed, price_words
from tembo_sim.games.tembo.setup.move_parts import MoveParts, area_place, move_parts, rule_of_move

DIRECTIONS = {"N": "north", "E": "east", "S": "south", "W": "west"}
END_BOARDS = {"Ss": "Start", "D": "Destination"}  # by their letters on a journey's map
_SPACES_IN_AREA = (
    ("top left", "top centre", "top right"),
    ("centre left", "centre", "centre right"),
    ("bottom left", "bottom centre", "bottom right"),
)
_PLAIN_DEEDS = {
    "token energy": "spends a token on energy",
    "token rest": "spends a token to rest elephants",
    "token rotate": "spends a token to rotate a card",
    "lifeline": "uses the lifeline and discards the second Matriarch card",
    "keep": "keeps the boards as they lie",
}


def _spaces(cells: Iterable[tuple[int, int]]) -> str:
    """Name these spaces area by area, since the map numbers only its areas."""
    areas: dict[str, list[str]] = {}
    for x, y in cells:
        areas.setdefault(area_words((x // 3, y // 3)), []).append(_SPACES_IN_AREA[y % 3][x % 3])
    return " and ".join(f"{area} ({', '.join(spaces)})" for area, spaces in areas.items())


def _ability_deed(rule: Meaning, parts: MoveParts, seat: int) -> str:
    if parts.kind == "decline":
        return f"declines to use {rule_label(rule)}"
    phrases = {
        "card {}": parts.card,
        "seat {}": parts.seat,
        "their card {}": parts.their_card,
        "the {}": parts.predator,
        "the {} standee": parts.colour,
    }
    chosen = [phrase.format(value) for phrase, value in phrases.items() if value is not None]
    verb = "must follow" if rule.written.ability is None else "uses"
    price = f" (the price is to {price_words(rule)})" if rule.prices else ""
    choices = f", choosing {listed(chosen)}" if chosen else ""
    return f"{verb} {rule_label(rule)}{price}{choices}: {deeds_of(rule, seat)}"


def deed(position: Position, move: Move) -> str:
    parts, tables, state = move_parts(position, move), position.match.tables[0], position.state[0]
    if parts.ability is not None:
        return _ability_deed(rule_of_move(position.match, move), parts, position.seat)
    cells = _spaces(parts.cells)
    if parts.area is not None and parts.facing is not None:
        area = next(area for area in range(4 * tables["slots"]) if area_place(tables, area) == parts.area)
        name = bonus_names(position.match.setup.components)[state["bonus"][area]]
        bonus = f", for its '{name}' bonus" if position.match.seats > 1 or state["bonus"][area] >= NEW_BONUS else ""
        chosen = "" if parts.seat is None else f" with seat {parts.seat}"
        where = f"{area_words(parts.area)} facing {DIRECTIONS[parts.facing]}"
        return f"builds card {parts.card} on {where}{bonus}{chosen}"
    if parts.kind == "matriarch":
        why = "has a double" if state["phase"] == DOUBLING else "plays a Matriarch card"
        goes = "stays where she is" if parts.cells[0] == coordinates(state["matriarch"]) else f"moves to {cells}"
        return f"{why}: the Matriarch {goes}"
    deeds = {
        "place": f"plays card {parts.card} to put elephants in {cells}",
        "step": f"steps an elephant into {cells}",
        "token place": f"spends a token to put an elephant in {cells}",
        "discard": f"is blocked, and discards card {parts.card}",
        "orient": f"has board {parts.slot} turned to {counted(parts.turns or 0, 'quarter turn')}",
    }
    return (deeds | _PLAIN_DEEDS)[parts.kind]


def _as_text(sentences: Iterable[str]) -> str:
    return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences)


def move_in_words(position: Position, move: Move) -> str:
    (after,) = position.after_each([move])
    return _as_text([f"Seat {position.seat} {deed(position, move)}", *Consequences(position, after).sentences()])


def draw_in_words(position: Position, move: Move, seat: int) -> str:
    """The cards that the move brings into the player's hand, as far as this seat can see them."""
    (after,) = position.after_each([move])
    state, seen, cards = after.state[0], after.observe(seat).state[0], position.match.setup.components.cards
    held = seen["hand"][position.seat, : seen["hand_count"][position.seat]].tolist()
    drawn = state["deck"][position.state[0]["cards_drawn"] : state["cards_drawn"]].tolist()
    told = [card for card in drawn if card in held and (card != MATRIARCH_CARD or state["phase"] != DOUBLING)]
    names = ["a Matriarch card" if card == MATRIARCH_CARD else f"card {cards[card].id}" for card in told]
    return f"Seat {position.seat} draws {listed(names)}." if names else ""


def opening_in_words(first: Position) -> str:
    """The rules that fire or come into force before the first move. It is empty for a game that is under way."""
    return "" if first.state[0]["decisions"] else _as_text([*rule_sentences(None, first), *roll_news(None, first)])
