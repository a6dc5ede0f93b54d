"""A move, and what came of it, in a sentence or two."""

from collections.abc import Iterable

from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.games.tembo.notation.consequences import Consequences, area_words, counted
from tembo_sim.games.tembo.notation.rule_news import deeds_of, roll_news, rule_label, rule_sentences
from tembo_sim.games.tembo.rules.grid import coordinates
from tembo_sim.games.tembo.rules.state import DOUBLING, MATRIARCH_CARD, NEW_BONUS
from tembo_sim.games.tembo.setup.language.lexicon import bonus_names, lexicon_of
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
_BONUSES = {
    "all": "everybody rests up to {all_gain}",
    "other": "{other} rests up to {other_gain}",
    "take": "rest up to {take_gain}, and {other} tires {take_loss}",
    "step": "rest up to {step_gain}, then place one",
}
_PLAIN_DEEDS = {
    "token energy": "spends a token on energy",
    "token rest": "spends a token to rest elephants",
    "token rotate": "spends a token to rotate a card",
    "lifeline": "uses the lifeline and discards the second Matriarch card",
    "keep": "keeps the boards as they lie",
}


def space_words(cells: Iterable[tuple[int, int]]) -> str:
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


def bonus_words(position: Position, place: tuple[int, int], chosen: int | None) -> str:
    """B1: what building there gives."""
    tables, state, components = position.match.tables[0], position.state[0], position.match.setup.components
    bonus = state["bonus"][next(area for area in range(4 * tables["slots"]) if area_place(tables, area) == place)]
    name, other = bonus_names(components)[bonus], "another player" if chosen is None else f"seat {chosen}"
    if bonus >= NEW_BONUS:
        return f"its '{name}' bonus"
    numbers = {name: state["terms"][number.terms[0]] for name, number in lexicon_of(components).numbers.items()}
    if position.match.seats == 1:
        return f"a rest of up to {numbers['solo_gain']}"
    return f"its '{name}' bonus ({_BONUSES[name].format(other=other, **numbers)})"


def deed(position: Position, move: Move) -> str:
    parts, state = move_parts(position, move), position.state[0]
    if parts.ability is not None:
        return _ability_deed(rule_of_move(position.match, move), parts, position.seat)
    cells = space_words(parts.cells)
    if parts.area is not None and parts.facing is not None:
        where = f"{area_words(parts.area)} facing {DIRECTIONS[parts.facing]}"
        return f"builds card {parts.card} on {where}, for {bonus_words(position, parts.area, parts.seat)}"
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
    return _as_text([f"Seat {position.seat} {deed(position, move)}", *Consequences(position, move, after).sentences()])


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
