"""Change one value in the text of a YAML file, and leave the rest of the text as it is.

ruamel's round trip would lay the whole file out afresh, and drop the comments that follow a replaced value. So only the
innermost `key: value` of block style that holds the change is written again.
"""

import io
import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, MappingNode, ScalarNode
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import LiteralScalarString

from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.spelling import match
from tembo_sim.experiment.reading.nodes import Source
from tembo_sim.experiment.reading.yaml_files import composed, parse_yaml, without_trailing_spaces

APPEND = None  # as the last key: the value is one more item of a list, and a lone value there becomes the first
REMOVED = object()  # as the value: the item at the last key leaves its list

Keys = Sequence[str | int | None]

_LONGEST_ON_ONE_LINE = 100


class CannotPatch(InputError):
    """The change would lose something that the file says."""


def plain(text: str) -> Any:
    return parse_yaml(text, Source(None, Path())).plain()


def _with_value(data: Any, keys: Keys, value: Any) -> Any:
    if not keys:
        return value
    key, *rest = keys
    if key is APPEND:
        return [*(data if isinstance(data, list) else [] if data is None else [data]), value]
    if isinstance(key, int):
        items = (_with_value(item, rest, value) if place == key else item for place, item in enumerate(data))
        return [item for item in items if item is not REMOVED]
    if not isinstance(data, dict | list | None):
        raise CannotPatch(f"'{data}' stands where `{key}` would go")
    entries = data if isinstance(data, dict) else {}
    key = match(key, entries) or key
    return entries | {key: _with_value(entries.get(key), rest, value)}


def _styled(value: Any, is_outermost: bool = False) -> Any:
    """A drawing keeps its lines, and whatever is short and innermost takes one line."""
    if isinstance(value, str) and "\n" in value and value.replace("\n", "").isprintable():
        return LiteralScalarString(value)
    if not isinstance(value, dict | list):
        return value
    styled: Any = CommentedSeq(map(_styled, value)) if isinstance(value, list) else CommentedMap()
    if isinstance(value, dict):
        for key, item in value.items():
            styled[int(key) if re.fullmatch(r"[1-9]\d{0,8}", key) else key] = _styled(item)
    items, written = value.values() if isinstance(value, dict) else value, json.dumps(value)
    if not (is_outermost or any(isinstance(item, dict) for item in items) or "\\n" in written):
        styled.fa.set_flow_style() if len(written) <= _LONGEST_ON_ONE_LINE else None
    return styled


def _written(data: Any, column: int) -> str:
    """The data as YAML that starts at this column. The first line is not indented."""
    yaml, stream = YAML(), io.StringIO()
    yaml.width = 1000
    yaml.indent(mapping=2, sequence=4, offset=2)
    styled = _styled(data, is_outermost=True)
    if column == 0 and isinstance(styled, dict):
        for value in styled.values():
            value.fa.set_block_style() if isinstance(value, CommentedMap) else None
    yaml.dump(styled, stream)
    return textwrap.indent(textwrap.dedent(stream.getvalue()), " " * column).strip()


def _children(node: Any) -> list[Any]:
    return [part for pair in node.value for part in pair] if isinstance(node, MappingNode) else node.value


def scalars(node: Any) -> Iterator[Any]:
    yield from [node] if isinstance(node, ScalarNode) else (one for child in _children(node) for one in scalars(child))


def _is_block(node: Any) -> bool:
    return not isinstance(node, ScalarNode) and not node.flow_style


def _end(text: str, node: Any) -> int:
    """The parser's own mark lies past any comments and blank lines that follow a block."""
    if _is_block(node):
        return max(_end(text, child) for child in _children(node))
    return len(text[: node.end_mark.index].rstrip())


def _entry_end(text: str, key: Any, value: Any) -> int:
    """An empty value has no place of its own, and an alias has that of its anchor."""
    if value.start_mark.index < key.end_mark.index or value.start_mark.index == value.end_mark.index:
        return re.compile(r"\s*:( *\*[^\s#]+)?").match(text, key.end_mark.index).end()  # type: ignore[union-attr]
    if isinstance(value, MappingNode) and _is_block(value):
        return _entry_end(text, *value.value[-1])
    return _end(text, value)


def _comments(text: str, node: Any, start: int, end: int) -> list[str]:
    """The comments between two places in the text. One beside the `|` that opens a drawing counts as its text."""
    between = list(text[:end])
    for scalar in scalars(node):
        first = text.find("\n", scalar.start_mark.index) if scalar.style in ("|", ">") else scalar.start_mark.index
        between[first : scalar.end_mark.index] = re.sub(".", " ", text[first : scalar.end_mark.index])
    return re.findall("#.*", "".join(between[start:end]))


def _inserted(text: str, after: int, data: Any, column: int) -> str:
    line_end = text.index("\n", after)
    return f"{text[:line_end]}\n{' ' * column}{_written(data, column)}{text[line_end:]}"


def _rewritten(text: str, key: Any, node: Any, value: Any) -> str:
    """Comments inside it move to just above it, and so does one at its end if the value grows past one line."""
    start, end, column = key.start_mark.index, _entry_end(text, key, node), key.start_mark.column
    written = _written({key.value: value}, column)
    end = text.index("\n", end) if "\n" in written else end
    above = "".join(f"{comment}\n{' ' * column}" for comment in _comments(text, node, key.end_mark.index, end))
    return text[:start] + above + written + text[end:]


def _without_item(text: str, item: Any) -> str:
    """Its lines go, and the comments on them stay."""
    dash = [*re.finditer(r"(?m)^( *)-(?=\s)", text[: item.start_mark.index])][-1]
    end = text.index("\n", _end(text, item))
    comments = "".join(f"{dash[1]}{comment}\n" for comment in _comments(text, item, dash.start(), end))
    return text[: dash.start()] + comments + text[end + 1 :]


def _patched(text: str, node: Any, data: Any, keys: Keys, value: Any) -> str:
    """`node` is of block style, and `data` is what it holds."""
    key, *rest = keys
    column, is_mapping = node.start_mark.column, isinstance(node, MappingNode)
    if key is APPEND and is_mapping:
        start, end = node.start_mark.index, _entry_end(text, *node.value[-1])
        as_item = "- " + text[start:end].replace("\n", "\n  ")
        return _inserted(text[:start] + as_item + text[end:], start + len(as_item), [value], column)
    if key is APPEND:
        dash = text.rindex("-", 0, node.value[0].start_mark.index)
        return _inserted(text, _end(text, node), [value], dash - text.rfind("\n", 0, dash) - 1)
    if isinstance(key, int) and value is REMOVED and not rest:
        return _without_item(text, node.value[key])
    if isinstance(key, int):
        item, start = node.value[key], node.value[key].start_mark
        if _is_block(item):
            return _patched(text, item, data[key], rest, value)
        written = _written(_with_value(data[key], rest, value), start.column)
        return text[: start.index] + written + text[_end(text, item) :]
    name = match(key, data) or key
    changed = _with_value(data.get(name), rest, value)
    for key_node, child in (pair for pair in node.value if pair[0].value == name):
        is_own_block = _is_block(child) and child.start_mark.index > key_node.start_mark.index
        if rest and changed != [] and is_own_block and (isinstance(child, MappingNode) or not isinstance(rest[0], str)):
            return _patched(text, child, data[name], rest, value)
        return _rewritten(text, key_node, child, changed)
    return _inserted(text, _entry_end(text, *node.value[-1]), {name: changed}, node.value[0][0].start_mark.column)


def patched(text: str, keys: Keys, value: Any) -> str:
    """The text with `value` at these keys. Keys are matched as the reader matches them, and added if missing."""
    text = without_trailing_spaces(text).removesuffix("\n") + "\n"
    data = plain(text)
    wanted = _with_value(data, keys, value)
    root = next(node for node in composed(text) if not isinstance(node, ScalarNode))
    if _is_block(root):
        result = _patched(text, root, data, keys, value)
    else:
        start, end = root.start_mark.index, root.end_mark.index
        lines = [*_comments(text, root, start, end), json.dumps(wanted, indent=2, ensure_ascii=False)]
        result = text[:start] + "\n".join(lines) + text[end:]
    try:
        is_exact = plain(result) == wanted
    except InputError:
        is_exact = False
    if not is_exact:
        raise CannotPatch(
            f"`{keys[0]}` cannot be changed here without changing something else. If the file shares it by an anchor "
            "(&) or an alias (*), write it out."
        )
    return result
