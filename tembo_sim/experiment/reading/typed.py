"""Read a node as the type that a model declares, and say in plain words what the model refuses."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.engine.core.settings import bounds
from tembo_sim.experiment.reading.nodes import Node, Source, quoted

RANGE = re.compile(
    r"(?P<first>-?[\d.,_]{0,30}\d%?) ?(\.\.\.?|-|to) ?(?P<last>-?[\d.,_]{0,30}\d%?)(,? ?(step|by) ?(?P<step>\S+))?",
    re.IGNORECASE,
)

_READERS: dict[Any, Callable[[str], Any]] = {
    bool: spelling.switch,
    int: spelling.whole_number,
    float: spelling.number,
}
_BOUNDS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}
_BOUND_ERRORS = ("greater_than", "greater_than_equal", "less_than", "less_than_equal")


def alternatives(annotation: Any) -> list[Any]:
    """The types that a value may have, apart from None."""
    if get_origin(annotation) is Annotated:
        return alternatives(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [kind for part in get_args(annotation) for kind in alternatives(part)]
    return [] if annotation is NoneType else [annotation]


def _is_subclass(kind: Any, base: type) -> bool:
    return get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, base)


def fixed_values(kind: Any) -> Sequence[Any]:
    if _is_subclass(kind, Enum):
        return [member.value for member in kind]
    return get_args(kind) if get_origin(kind) is Literal else ()


def is_single(annotation: Any) -> bool:
    """Whether a value is one number, switch or name, so that a list of them can only be an axis."""
    return all(kind in (bool, int, float, str) or fixed_values(kind) for kind in alternatives(annotation))


def looks_like_several(node: Node) -> bool:
    return node.is_list or (isinstance(node.value, str) and RANGE.fullmatch(spelling.tidy(node.text)) is not None)


def conform(node: Node, annotation: Any, name: str) -> Any:
    """Plain data of the declared type. Ranges and other constraints are left to the model."""
    if node.value is None or isinstance(node.value, BaseModel):
        return node.value
    refusals = []
    for kind in sorted(alternatives(annotation), key=lambda kind: kind is not type(node.value)):
        try:
            return _conform_to(node, kind, name)
        except InputError as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _conform_to(node: Node, kind: Any, name: str) -> Any:
    if kind in _READERS:
        return _scalar(node, kind, name)
    if kind is str:
        return text_of(node, name)
    if values := fixed_values(kind):
        return one_of(node, name, values)
    if _is_subclass(kind, BaseModel) and node.is_mapping:
        fields = kind.model_fields
        return {key: conform(child, fields[key].annotation, key) for key, child in node.fields(name, fields).items()}
    if get_origin(kind) in (tuple, list, set, frozenset, Sequence) and not node.is_mapping:
        return _sequence(node, kind, name)
    if get_origin(kind) in (dict, Mapping) and node.is_mapping:
        key_kind, value_kind = get_args(kind)
        return {
            conform(child.holding(key), key_kind, name): conform(child, value_kind, f"{name}.{key}")
            for key, child in node.value.items()
        }
    return node.plain()


def _scalar(node: Node, kind: type, name: str) -> Any:
    if node.written is None and type(node.value) is kind:
        return node.value
    try:
        return _READERS[kind](spelling.without_name(node.text, name) if node.is_scalar else "")
    except ValueError as error:
        raise node.error(f"{name} {error}, not {node.shown}.") from error


def text_of(node: Node, name: str) -> str:
    if not node.is_scalar:
        raise node.error(f"{name} must be text, not {node.shown}.")
    return node.text


def one_of(node: Node, name: str, values: Sequence[Any]) -> Any:
    """The value that a node spells: `Journey 5`, `5.0` and `05` are all `5`, and `a` is `A`."""
    by_text = {str(value): value for value in values}
    if node.is_scalar:
        bare = digits = spelling.without_name(node.text, name)
        with suppress(ValueError):
            digits = str(spelling.whole_number(bare))
        for text in (node.text, bare, digits):
            if (found := spelling.match(text, by_text)) is not None:
                return by_text[found]
        if digits.isdigit():  # the nearest spelling of a number is no help
            raise node.error(f"unknown {name} {node.shown}. {suggest('', by_text)}")
    return by_text[node.choice(name, by_text)]


def _sequence(node: Node, kind: Any, name: str) -> Any:
    kinds = get_args(kind) or (Any,)
    uniform = get_origin(kind) is not tuple or kinds[-1] is Ellipsis
    if node.is_list:
        items = node.value
    elif uniform and is_single(kinds[0]):
        items = [node.holding(part) for part in re.split("[,;]", node.text.strip("[]")) if part.strip()]
    else:
        return node.plain()
    if uniform:
        return [conform(item, kinds[0], name) for item in items]
    if len(items) != len(kinds):
        raise node.error(f"{name} needs {len(kinds)} values here, not {len(items)}.")
    return [conform(item, item_kind, name) for item, item_kind in zip(items, kinds, strict=True)]


def bounded(node: Node, name: str, least: int, most: int) -> int:
    value = _scalar(node, int, name)
    if not least <= value <= most:
        raise node.error(f"{name} must be from {least:,} to {most:,}, not {value:,}.")
    return value


def read_number(text: str | float, name: str = "the value") -> float:
    """A number as people type it: `0.55`, `0,55`, `55%`, `1e6` or `10,000`, where a comma marks thousands."""
    node = Node(text, Source(None, Path()))
    return float(_scalar(node, int if re.fullmatch(r"[1-9]\d{0,2},\d{3}", node.text) else float, name))


def bounds_in_words(field: FieldInfo) -> str:
    limits = bounds(field)
    if limits.keys() == {"ge", "le"}:
        return f"from {limits['ge']} to {limits['le']}"
    return " and ".join(f"{_BOUNDS[key]} {limit}" for key, limit in limits.items())


def first_problem(error: ValidationError, model: type[BaseModel] | None) -> tuple[tuple[str | int, ...], str]:
    """Where a model's first objection lies, and the objection as a sentence."""
    detail = error.errors(include_url=False)[0]
    keys = detail["loc"]
    name = ".".join(key for key in keys if isinstance(key, str))
    message = detail["msg"].removeprefix("Value error, ").rstrip(".")
    field = model.model_fields.get(name) if model and len(keys) == 1 else None
    if detail["type"] in _BOUND_ERRORS and field and bounds_in_words(field):
        return keys, f"{name} must be {bounds_in_words(field)}, not {detail['input']}."
    if detail["type"] == "missing":
        return keys, f"{name} is missing."
    if detail["type"] in ("tuple_type", "list_type"):
        message = "Input should be a list"
    if message.startswith("Input should"):
        given = "an empty value" if detail["input"] is None else quoted(str(detail["input"]))
        return keys, f"{name} must{message.removeprefix('Input should')}, not {given}."
    return keys, f"{message}." if name in message else f"{name}: {message}."
