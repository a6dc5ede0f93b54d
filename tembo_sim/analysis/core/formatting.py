"""Numbers and cells as they are said in a finding."""

import math
import re
import textwrap
import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import polars as pl

Row = Mapping[str, Any]

NEW_PARAGRAPH = "\n\n"

_NO_INTERVAL = "too few deals for an interval"
_LONG_LABEL = re.compile(r"\b(\w+)\(\w+(?:=[^()=\n]*){4,}\)")  # a policy with four or more parameters


def _digits(value: float) -> int:
    """Enough decimals that a small number does not read as zero."""
    return 1 if value == 0 or not abs(value) < 0.095 else min(4, -math.floor(math.log10(abs(value))))


def _decimal(value: float, digits: int, sign: str = "") -> str:
    return f"{round(value, digits) + 0.0:{sign},.{digits}f}"


def amount(value: float, share: bool) -> str:
    """A level: `41.2%` or `23.50`."""
    if not share:
        return _decimal(value, 2)
    to_an_end = round(100 * min(abs(value), abs(1 - value)), 4)
    return f"{_decimal(100 * value, _digits(to_an_end) if to_an_end < 0.05 else 1)}%"


def gap(value: float, share: bool, sign: str = "", beside: float | None = None) -> str:
    """A difference without its unit, in points for a share. It has the decimals that `beside`, or itself, needs."""
    scale = abs(value if beside is None else beside)
    return (
        _decimal(100 * value, _digits(100 * scale), sign) if share else _decimal(value, 1 + _digits(10 * scale), sign)
    )


def gap_with_unit(value: float, share: bool, sign: str = "") -> str:
    return gap(value, share, sign) + (" points" if share else "")


def has_interval(low: float | None, high: float | None) -> bool:
    return low is not None and high is not None and math.isfinite(high - low)


def level(row: Row, mean: str = "mean") -> str:
    """`41.2% (40.2% to 42.2%)`."""
    value = amount(row[mean], row["share"])
    if row.get("games") == 1:
        return f"{value} (one game)"
    if not has_interval(row["low"], row["high"]):
        return f"{value} ({_NO_INTERVAL})"
    return f"{value} ({amount(row['low'], row['share'])} to {amount(row['high'], row['share'])})"


def overlap(higher: Row, lower: Row) -> bool:
    """Whether the intervals leave it open which of the two is higher."""
    return higher["low"] is None or lower["high"] is None or higher["low"] <= lower["high"]


def change(value: float, low: float, high: float, share: bool, unit: str = " points") -> str:
    """`+4.1 points (+3.2 to +5.0)`."""
    if not has_interval(low, high):
        return f"{gap(value, share, '+')}{unit if share else ''} ({_NO_INTERVAL})"
    middle, first, last = (gap(number, share, "+", beside=max(abs(low), abs(high))) for number in (value, low, high))
    return f"{middle}{unit if share else ''} ({first} to {last})"


def size_range(row: Row, name: str) -> str:
    """`2.7 to 5.7`: the interval of a clear difference, for a sentence that gives its direction in words."""
    ends = sorted(math.copysign(1, row[name]) * row[end] for end in ("low", "high"))
    return " to ".join(gap(end, row["share"], beside=row[name]) for end in ends)


def measure_words(name: str, share: bool = False) -> str:
    if name.startswith("win_share_"):
        return f"seat {name.removeprefix('win_share_')}'s share of wins"
    named = {"won": "the win rate", "turns": "the length in turns", "win_share": "the first policy's share of wins"}
    named |= {"decided": "the share of a game that passes before it is decided"}
    return named.get(name, f"the rate of '{name}'" if share else f"the mean of '{name}'")


def about(count: float) -> str:
    """Two significant figures, rounded up."""
    unit = 10 ** max(0, math.floor(math.log10(max(count, 1))) - 1)
    return f"{math.ceil(count / unit) * unit:,}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str], most: int = 6) -> str:
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def sentences(*parts: str) -> str:
    return " ".join(part for part in parts if part)


def caveat(table: "pl.DataFrame") -> str:
    """What a finding must add about the run behind its table."""
    return sentences(*table["caveat"].unique(maintain_order=True)) if "caveat" in table.columns else ""


def after_exploits(table: "pl.DataFrame", finding: str) -> str:
    """An exploit comes first, since it explains the rest."""
    found = table["exploit"].drop_nulls().unique(maintain_order=True).to_list() if "exploit" in table.columns else []
    return NEW_PARAGRAPH.join([*found, finding])


def with_name(name: str) -> str:
    """`with easy`. A name such as `with lions` or `without lions` brings its own preposition."""
    return f"w{name[1:]}" if re.match(r"[Ww]ith(out)? ", name) else f"with {name}"


def first_of(findings: Sequence[str], most: int, noun: str) -> str:
    """Join the first `most` findings, and say how many were left out."""
    more = len(findings) - most
    return sentences(*findings[:most], f"The table has {counted(more, noun)}." if more > 0 else "")


def spoken(name: str) -> str:
    """`out of cards` for `out_of_cards`."""
    return name.replace("_", " ")


def capital(text: str) -> str:
    """Give a text a capital. Use it only on our own words, since a user's name keeps its spelling."""
    return text[:1].upper() + text[1:]


def value_words(value: Any) -> str:
    if value is None:
        return "default"
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def _short_label(label: re.Match[str]) -> str:
    return f"{label[1]} #{zlib.crc32(ascii(label[0]).encode()) >> 16:04x}"


def abbreviated(text: str) -> str:
    """Replace each long label of a policy by a short name such as `skilled #3fa1`, the same one everywhere."""
    return _LONG_LABEL.sub(_short_label, text)


def abbreviations(texts: Iterable[str]) -> list[str]:
    """A line for each name that `abbreviated` makes in these texts."""
    found = (f"{_short_label(label)} is {label[0]}" for text in texts for label in _LONG_LABEL.finditer(text))
    return list(dict.fromkeys(found))


def _named_value(name: str, value: Any) -> str:
    if name == "players" and isinstance(value, int):
        return counted(value, "player")
    return value_words(value) if name in ("variant", "policy") else f"{name} {value_words(value)}"


def naming(names: Sequence[str], values: Sequence[Any]) -> str:
    """`easy, journey 5, 3 players, events on`: a variant or a policy goes by its own name."""
    return ", ".join(_named_value(name, value) for name, value in zip(names, values, strict=True))


def labels_words(labels: Mapping[str, Any]) -> str:
    return naming(list(labels), list(labels.values()))


def wrapped(text: str, width: int = 110) -> str:
    return textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
