"""Names, numbers and switches as people type them, in experiment files, component files and options alike.

A reader that refuses raises ValueError with the end of a sentence: "must be a whole number".
"""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

_QUOTES = "\"'\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb"
_SWITCHES = dict.fromkeys(("true", "yes", "y", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "n", "off", "0"), False
)

_PLAIN_NUMBER = re.compile(r"(\d+\.?\d*|\.\d+)([eE][-+]?0*\d{1,2})?")
_GROUPED = re.compile(
    r"(?P<whole>0*[1-9]\d{0,2}(?P<mark>[,.' ])\d{3}((?P=mark)\d{3})*)((?!(?P=mark))[.,](?P<part>\d+))?"
)
_ONE_GROUP = re.compile(r"0*[1-9]\d{0,2}[.,]\d{3}")
_LONGEST_NUMBER = 40


def tidy(text: str) -> str:
    """Without full-width forms, typographic quotes and dashes, or stray spaces."""
    text = re.sub("[\u2010-\u2015\u2212]", "-", unicodedata.normalize("NFKC", text))
    return " ".join(text.split()).strip(_QUOTES).strip()


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """The same for all spellings of a name: `Start energy`, `start-energy` and `start_energy`."""
    return re.sub(r"[ _-]+", "_", tidy(text).casefold())


def squash(word: object) -> str:
    """As `fold`, but without the breaks between words. `1-2` is still not `12`, nor `-1` `1`."""
    return re.sub(r"(?<=[^\W\d])_(?=\w)|(?<=\w)_(?=[^\W\d])", "", fold(str(word)))


def match(word: object, known: Iterable[str]) -> str | None:
    """The known name that a word spells, if there is just one. A closer spelling comes before a looser one."""
    names = list(known)
    for spelled in (str, fold, squash):
        if alike := {name for name in names if spelled(name) == spelled(str(word))}:
            return alike.pop() if len(alike) == 1 else None
    return None


def means_nothing(text: str) -> bool:
    """Whether this is a dash, `none` or `n/a`."""
    return fold(text) in ("_", "none", "n/a", "na")


def without_name(text: str, name: str) -> str:
    """`Journey 5` or `3 players` without the name of the setting."""
    word = re.escape(name.removesuffix("s")).replace("_", "[ _-]") + "s?"
    return re.sub(rf"^{word}[ _:#-]*(?=[^ _:#-])|(?<=\d) {word}$", "", tidy(text), flags=re.IGNORECASE)


def without_zero_fraction(text: str) -> str:
    """`17` for the `17.0` that a spreadsheet makes of it. `17.000` may mean thousands, and stays."""
    return re.sub(r"^(-?\d+)[.,]00?$", r"\1", text)


def switch(text: str) -> bool:
    value = _SWITCHES.get(without_zero_fraction(tidy(text)).casefold())
    if value is None:
        raise ValueError("must be true or false (or yes or no, on or off)")
    return value


def _decimal(text: str, wanted: str) -> Decimal:
    sign, digits = (-1, text[1:]) if text.startswith("-") else (1, text.removeprefix("+"))
    digits = re.sub(r"(?<=\d)_(?=\d)", "", digits)
    if grouped := _GROUPED.fullmatch(digits):
        digits = f"{grouped['whole'].replace(grouped['mark'], '')}.{grouped['part'] or 0}"
    digits = digits.replace(",", ".")
    if len(digits) > _LONGEST_NUMBER or not _PLAIN_NUMBER.fullmatch(digits):
        raise ValueError(f"must be {wanted}")
    return sign * Decimal(digits)


def has_ambiguous_point(text: str) -> bool:
    """Whether this is like `10.000`, which is ten in some countries and ten thousand in others."""
    return "." in text and _ONE_GROUP.fullmatch(text.lstrip("+-")) is not None


def whole_number(text: str) -> int:
    """Reads `10,000`, `10_000`, `10 000`, `1e4` and `10000.0`. `10.000` could be ten, and is refused."""
    text = tidy(text)
    if has_ambiguous_point(text):
        raise ValueError("must be written without a point, which could mark either thousands or decimals")
    value = _decimal(text, "a whole number")
    if value != value.to_integral_value():
        raise ValueError("must be a whole number")
    return int(value)


def number(text: str) -> float:
    """Reads `0.25`, `0,25` and `25%`. `1,250` could be either of two numbers, and is refused."""
    text = tidy(text)
    scale = 100 if text.endswith("%") else 1
    text = text.removesuffix("%").strip()
    if not _ONE_GROUP.fullmatch(text.lstrip("+-")):
        return float(_decimal(text, "a number") / scale)
    if "," in text:
        raise ValueError("must be written without a comma, which could mark either thousands or decimals")
    return float(Decimal(text) / scale)
