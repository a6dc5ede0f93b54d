"""Single values as people and spreadsheets type them. Each reader returns one spelling, or raises SetupError."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, get_args

from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.errors import SetupError, suggest
from tembo_sim.games.tembo.setup.components import Colour, Deck, journey_name

TYPED_LINE_BREAK = re.compile(r"(\\r)?\\n|<br ?/?>")  # as card tools write one
_FACE_MARKS = str.maketrans("lgrnb", "LGRNB")


def is_blank(value: Any) -> bool:
    return isinstance(value, str) and not value.strip()


def means_nothing(value: Any) -> bool:
    return value is False or spelling.means_nothing(str(value)) or spelling.fold(str(value)) in ("", "no", "null")


def text(value: Any) -> str:
    if value is None:
        raise SetupError("a value is missing. If it starts with #, put it in quotes, or YAML takes it for a comment.")
    if isinstance(value, Mapping | list | tuple):
        raise SetupError("a single value is needed here, not a list or a mapping")
    return " ".join(str(value).split())


def items(value: Any) -> list[Any]:
    """A list, also when it is written in one cell as `a, b` or `[a b]`."""
    if isinstance(value, list | tuple):
        return list(value)
    return [] if means_nothing(value) else re.findall(r"[^\s,;/()\[\]]+", text(value))


def _read(reader: Callable[[str], Any], value: Any) -> Any:
    typed = text(value)
    try:
        return reader(typed)
    except ValueError as error:
        raise SetupError(f"it {error}, not '{typed}'") from None


def whole_number(value: Any) -> int:
    return _read(spelling.whole_number, value)


def switch(value: Any) -> bool:
    return _read(spelling.switch, value)


def optional(reader: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda value: None if means_nothing(value) else reader(value)


def choice(value: Any, known: Iterable[str], noun: str) -> str:
    names = list(known)
    name = spelling.match(text(value), names)
    if name is None:
        raise SetupError(f"there is no {noun} '{text(value)}'. {suggest(text(value), names)}")
    return name


def journey(value: Any) -> str:
    return journey_name(text(value))


def board_name(value: Any) -> str:
    """In lower case, as the `layout` setting spells it."""
    return text(value).lower()


def deck(value: Any) -> str:
    name = re.sub(r"(?i)^deck\s*|\.0+$", "", text(value))
    return choice({"1": "I", "2": "II", "3": "III"}.get(name, name), get_args(Deck), "deck")


def names(value: Any) -> list[str]:
    """A list of names that may have spaces in them."""
    if isinstance(value, list | tuple):
        return [text(item) for item in value]
    typed = "" if means_nothing(value) else value if isinstance(value, str) else text(value)
    parts = re.split(r"(?i)[,;/+&()\[\]\r\n]|\sand\s", typed)
    return [text(part) for part in parts if part.strip()]


def symbols(value: Any) -> str:
    return ", ".join(names(value)) or "none"


def bonuses(value: Any) -> list[str]:
    found = names(value) if len(names(value)) == 3 else [text(item) for item in items(value)]
    if len(found) != 3:
        raise SetupError(f"a board is 2 x 2 areas: its landmark and three bonuses, not {len(found)}")
    return found


def colours(value: Any) -> list[str]:
    named = {choice(item, get_args(Colour), "tree colour") for item in items(value)}
    return [colour for colour in get_args(Colour) if colour in named]


def seats(value: Any) -> list[int]:
    try:
        return sorted({whole_number(item) for item in items(value) if spelling.squash(item) != "and"})
    except SetupError:
        raise SetupError(f"write seats as numbers from 0, as in [0, 2], or as `each`, not '{value}'") from None


def area(value: Any) -> list[int]:
    numbers = [whole_number(item) for item in items(value)]
    if len(numbers) != 2:
        raise SetupError("an area is two numbers, as in [5, 6]: its column and its row, counted from 0")
    return numbers


def _drawn_rows(value: Any) -> list[str]:
    """Rows come as a list, on lines of their own, or parted by `/`, `|` or, failing those, by spaces."""
    if isinstance(value, list | tuple):
        if any(isinstance(row, float) for row in value):
            raise SetupError("a row such as 11. or .11 was read as a number. Put each row in quotes.")
        drawing = "/".join(text(row) for row in value) + "/"
    else:
        drawing = value if isinstance(value, str) else text(value)
    drawing = drawing.replace("\N{HORIZONTAL ELLIPSIS}", "...")  # a spreadsheet's autocorrection
    drawing = TYPED_LINE_BREAK.sub("\n", drawing)
    rows = re.split(r"[/|\r\n]", drawing) if re.search(r"[/|\r\n]", drawing.strip()) else drawing.split()
    return [row.rstrip() for row in rows if row.strip()]


def _without_spaces(rows: list[str]) -> list[str]:
    return ["".join(row.split()) for row in rows]


def face(value: Any) -> str:
    rows = _without_spaces(_drawn_rows(value))
    marks = "".join(rows)
    if len(marks) == 9 and len(rows) in (1, 9):
        rows = [marks[:3], marks[3:6], marks[6:]]
    return "/".join(rows).lower().translate(_FACE_MARKS)


def footprint(value: Any) -> str:
    """Its drawing, without empty rows and columns at the edges."""
    if isinstance(value, str) and re.fullmatch(r"\s*[#.]( +[#.])+\s*", value):
        raise SetupError(f"'{value.strip()}' could be a row or a column. Leave the spaces out, and put / between rows.")
    rows = _without_spaces(_drawn_rows(value))
    used = [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != "."]
    if used and len(set(map(len, rows))) == 1:
        xs, ys = zip(*used, strict=True)
        rows = [row[min(xs) : max(xs) + 1] for row in rows[min(ys) : max(ys) + 1]]
    return "/".join(rows)


def journey_map(value: Any) -> str:
    typed = _drawn_rows(value)
    rows = _without_spaces(typed)
    if rows == typed:  # with no space that might stand for an area, a short row can only lack dots at its end
        rows = [row.ljust(max(map(len, typed)), ".") for row in rows]
    return "".join(f"{row}\n" for row in rows).replace("d", "D")
