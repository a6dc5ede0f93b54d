"""What a column's header suggests. A suggestion is a reason to ask the user, and never to read the column."""

import difflib
import re
from collections.abc import Iterable

from tembo_sim.engine.core.spelling import tidy

_FILLERS = {"of", "the", "in", "a"}
_QUANTITIES = {"qty", "quantity", "count", "copies", "amount", "times", "frequency", "freq", "tally", "weight"}
_QUANTITIES |= {"games", "plays", "wins", "losses", "n", "x", "repeats", "total", "many", "anzahl"}
_REMARKS = {"note", "comment", "remark", "feedback", "description", "text", "flavour", "flavor", "title", "name"}
_REMARKS |= {"date", "day", "week", "month", "year", "time", "timestamp", "duration", "length", "minute", "min", "hour"}
_REMARKS |= {"score", "rating", "rate", "fun", "location", "place", "email", "age", "art", "artist", "image", "author"}


def words_of(header: str) -> list[str]:
    """A header's words in lower case: `play` and `id` for `playID`."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tidy(header))
    return [word for word in re.findall(r"[^\W\d_]+|\d+", parted.casefold()) if word not in _FILLERS]


def stems_of(header: str) -> set[str]:
    return {word.removesuffix("s") for word in words_of(header)}


def resembled(header: str, names: Iterable[str]) -> str | None:
    """The longest name that the header holds, as `Number of players` does, or else one that it misspells."""
    by_letters = {"".join(words_of(name)): name for name in names}
    if held := [name for name in by_letters.values() if stems_of(name) <= stems_of(header)]:
        return max(held, key=len)
    near = difflib.get_close_matches("".join(words_of(header)), by_letters, n=1, cutoff=0.8)
    return by_letters[near[0]] if near else None


def is_quantity(header: str, values: Iterable[str]) -> bool:
    """Whether the column may say that a row stands for none, or for several."""
    counts = {value.strip("xX\N{MULTIPLICATION SIGN} ") for value in values} - {"1"}
    return not _QUANTITIES.isdisjoint(words_of(header)) and not is_remark(header) and any(map(str.isdigit, counts))


def is_one_each(header: str, values: Iterable[str]) -> bool:
    return set(words_of(header)) <= _QUANTITIES and set(values) == {"1"}


def is_remark(header: str) -> bool:
    """Whether it names what people commonly note beside their data, such as a date or an artist."""
    return not _REMARKS.isdisjoint(stems_of(header) - ({"time"} if "times" in words_of(header) else set()))
