"""A move, and what came of it, in a sentence or two."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.games.tembo.effect_words import tile_words
from tembo_sim.games.tembo.move_parts import area_place, move_parts
from tembo_sim.games.tembo.rules.grid import COLOURS, coordinates
from tembo_sim.games.tembo.rules.state import BONUS_NAMES, DOUBLING, OVER
from tembo_sim.games.tembo.setup.components import Components
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of

DIRECTIONS = {"N": "north", "E": "east", "S": "south", "W": "west"}
END_BOARDS = {"Ss": "Start", "D": "Destination"}  # by their letters on a journey's map
_LIONS = ("lioness", "lion")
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


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _in_letters(number: int) -> str:
    """For the start of a sentence, where a digit would run on from the seat's number before it."""
    return {2: "two", 3: "three", 4: "four"}.get(number, f"as many as {number}")


def _area(place: tuple[int, int]) -> str:
    return f"area {place[0]},{place[1]}"


def _spaces(cells: Iterable[tuple[int, int]]) -> str:
    """By area, since areas are what the map numbers."""
    areas: dict[str, list[str]] = {}
    for x, y in cells:
        areas.setdefault(_area((x // 3, y // 3)), []).append(_SPACES_IN_AREA[y % 3][x % 3])
    return " and ".join(f"{area} ({', '.join(spaces)})" for area, spaces in areas.items())


def _deed(position: Position, move: Move) -> str:
    parts, tables, state = move_parts(position, move), position.match.tables[0], position.state[0]
    cells = _spaces(parts.cells)
    if parts.area is not None and parts.facing is not None:
        area = next(area for area in range(4 * tables["slots"]) if area_place(tables, area) == parts.area)
        bonus = f", for its '{BONUS_NAMES[state['bonus'][area]]}' bonus" if position.match.seats > 1 else ""
        chosen = "" if parts.seat is None else f" with seat {parts.seat}"
        where = f"{_area(parts.area)} facing {DIRECTIONS[parts.facing]}"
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
        "orient": f"has board {parts.slot} turned to {_count(parts.turns or 0, 'quarter turn')}",
    }
    return (deeds | _PLAIN_DEEDS)[parts.kind]


def _tiles_revealed(position: Position, before: Any, after: Any) -> list[str]:
    """V1: the two tiles in force, the older first, if this move revealed one."""
    tiles, revealed = list(position.match.setup.components.events), after["events_revealed"]
    shown = after["event_stack"][revealed - 2 : revealed] if revealed > before["events_revealed"] else ()
    return [tiles[tile] for tile in shown]


def _event_news(components: Components, tiles: Sequence[str]) -> Iterator[str]:
    for tile, when in zip(tiles, ("by the older event", "by a new event"), strict=False):
        if tile is tiles[-1] or not rulebook_of(components).tiles[tile].is_modifier:
            yield f"{when}, {tile_words(components, tile)}"


def _lion_news(position: Position, before: Any, after: Any) -> Iterator[str]:
    tables, rules = position.match.tables[0], position.match.setup.components.house_rules
    used = (rule for n, rule in enumerate(rules) if after["fired"][n] > before["fired"][n])
    fired = {rule.effect for rule in used} | {
        position.match.setup.components.events[tile].effect for tile in _tiles_revealed(position, before, after)
    }
    drawn, chased = (after[field].sum() != before[field].sum() for field in ("lions_left", "lost_to_lions"))
    for lion, name in enumerate(_LIONS[: tables["lions"]]):
        area, stands = _area(area_place(tables, after["lion_area"][lion])), after["lion_stands"][lion]
        if after["lion_area"][lion] != before["lion_area"][lion]:
            yield f"the {name} moves to {area}{'' if stands else ' and lies down'}"
        elif stands != before["lion_stands"][lion]:
            yield f"the {name} {'stands up' if stands else 'lies down'} in {area}"
        elif drawn or f"wake_{name}" in fired:
            # L3: only a chase or calming lays it down again. The lioness goes first, and may have ended the game.
            had_turn = after["phase"] != OVER or (after["lion_stands"][0] if lion else drawn)
            if not stands and chased and had_turn and "calm_lions" not in fired:
                yield f"the {name} stands up in {area}, chases and lies down again"
            else:
                yield f"the {name} {'stays' if stands else 'is left lying'} in {area}"


def _consequences(position: Position, before: Any, after: Any) -> list[str]:
    def rise(field: str) -> int:
        return int(after[field].sum()) - int(before[field].sum())

    news = []
    if rise("trees_eaten"):
        laid = [colour for bit, colour in enumerate(COLOURS) if (before["standees"] & ~after["standees"]) >> bit & 1]
        named = len(laid) == rise("trees_eaten") == 1
        news.append(f"the herd eats {f'a {laid[0]} tree' if named else _count(rise('trees_eaten'), 'tree')}")
    boards = list(position.match.setup.components.boards)
    visited = after["visited"] & ~before["visited"]
    news += [f"the {boards[b]} landmark is visited" for slot, b in enumerate(after["board"]) if visited >> slot & 1]
    if rise("energy"):
        news.append(f"energy {'rises' if rise('energy') > 0 else 'falls'} to {max(0, after['energy'])}")
    news += _event_news(position.match.setup.components, _tiles_revealed(position, before, after))
    if cards := -rise("lions_left"):
        news.append("a Lion card is drawn" if cards == 1 else f"{_in_letters(cards)} Lion cards are drawn")
    news += _lion_news(position, before, after)
    if rise("lost_to_lions"):
        news.append(f"lions chase off {_count(rise('lost_to_lions'), 'elephant')}")
    if after["phase"] == DOUBLING:
        news.append("a second Matriarch card is drawn")
    return news


def move_in_words(position: Position, move: Move) -> str:
    (after,) = position.after_each([move])
    sentences = [f"Seat {position.seat} {_deed(position, move)}"]
    if news := "; ".join(_consequences(position, position.state[0], after.state[0])):
        sentences.append(news)
    return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences)
