"""What people type in a table's cells: ticks, tallies, and notes about a row."""

import re
from collections.abc import Sequence
from contextlib import suppress

from tembo_sim.engine.core import spelling

_MARKS = dict.fromkeys("\u2705\u2713\u2714\u2611", "yes") | dict.fromkeys("\u274c\u2717\u2718\u2716\u274e\u2610", "no")
_LARGEST_SMALL_COUNT = 20
_WITHDRAWN = re.compile(
    r"(^|[-,;:.(])\s*(cut|void|removed|dropped|rejected|ignore)\s*($|[-,;:.!)])"
    r"|(not|n'?t) (count|use|print|include)(ed|d)?( this| it)?\s*($|[-,;:.!)])"
)


def switch(text: str) -> bool | None:
    """Yes or no, as a word, a tick or a cross."""
    with suppress(ValueError):
        return spelling.switch(_MARKS.get(text.rstrip("\ufe0f"), text.rstrip("!.")))
    return None


def tally(text: str) -> int | None:
    """A count, in digits or in strokes. A tick or an x is one, and no or a dash is none."""
    if text.isdecimal() and len(text) < 10:
        return int(text)
    if re.fullmatch(r"[|/I ]+", text):
        return len(text.replace(" ", ""))
    yes = text in ("x", "X") or (False if spelling.means_nothing(text) else switch(text))
    return None if yes is None else int(yes)


def are_small_counts(values: Sequence[str]) -> bool:
    """Whether a column is mostly small counts or switches."""
    counts = [count for count in map(tally, values) if count is not None and count <= _LARGEST_SMALL_COUNT]
    return bool(counts) and 2 * len(counts) >= len(values)


def withdraws_row(note: str) -> bool:
    """Whether a note says to leave its row out, as `CUT` and `got a rule wrong, does not count` do."""
    return bool(_WITHDRAWN.search(spelling.tidy(note).casefold().replace("\u2019", "'")))


def multiple_in(note: str, plural: str) -> int | None:
    """The 3 of `x3`, or of `print 3 copies` if that is the plural."""
    found = re.search(rf"(?i)(?<!\d )(?<![\w-])(?:[x\u00d7](\d\d?)|(\d\d?)(?:x| {plural}))\b", note)
    return int(found[1] or found[2]) if found else None
