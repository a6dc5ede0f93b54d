"""YAML 1.2 as nodes. ruamel composes the document; the nodes keep each value's line and spelling."""

import itertools
import re
import warnings
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, MappingNode, ScalarNode
from ruamel.yaml.composer import ComposerError, MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading.files import decode, read_bytes
from tembo_sim.experiment.reading.limits import MAX_ALIASES, MAX_NESTING, MAX_VALUES, MAX_YAML_BYTES
from tembo_sim.experiment.reading.nodes import Node, Source, quoted

_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"[-+]?[0-9]{1,40}")
_FLOAT = re.compile(r"[-+]?([0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))([eE][-+]?[0-9]{1,2})?")
_THOUSANDS = re.compile(r"(?<=\d,)0\d\d")  # the 000 of 10,000
_CORE_TAG = re.compile(r"tag:yaml.org,2002:(str|int|float|bool|null|seq|map|timestamp|merge|value)")
_TOO_DEEP = f"values are nested more than {MAX_NESTING} deep, which is the limit"

# Parsing is slow, so a file that is far too large is told by its punctuation.
_COUNTED_MARKS = (
    ("values", MAX_VALUES, re.compile(r"[,\[{]|[-:?]\s|(?<=\S)\n(?= *[^\s#-])")),
    ("aliases", MAX_ALIASES, re.compile(r"[-:,\[]\s*\*\w")),
)

# What a line that does not parse may show, and the cure.
_SLIPS = (
    (r"^ *\t|:\t", "Use spaces: YAML does not allow a tab here."),
    (r"^\s*[\w.]+\s*=", "Write a colon and a space in place of '='."),
    (r"^\s*[\w.]+:[^\s]", "Put a space after the colon."),
    ("^[^:]*\uff1a", "Use a plain colon in place of the full-width one."),
    (r'"[^"]*\\', "Write a path with / or in single quotes."),
    (r"^\s*[\w.]+: +[^\s\"'{\[#][^#]*: ", "Put text that holds a colon in quotes."),
)


def _scalar(document: str, composed: Any) -> Any:
    """Only decimal numbers are numbers. ruamel would also make the name `1_2` twelve, and `2025-01-02` a date."""
    text = composed.value
    if composed.style or "!!str" in document[composed.start_mark.index : composed.end_mark.index]:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # JSON writes an emoji as two escapes
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    return int(text) if _INTEGER.fullmatch(text) else float(text) if _FLOAT.fullmatch(text) else text


class _Converter:
    """Makes our nodes from ruamel's. Aliases are written out, so the limits are checked on the way."""

    def __init__(self, text: str, source: Source, numbered: bool) -> None:
        self._text = text
        self._source = source
        self._numbered = numbered
        self._scalar = cache(partial(_scalar, text))  # aliases may repeat a long text many times
        self._values = 0
        self._line_reached = 0

    def node(self, composed: Any, depth: int = 0, in_brackets: bool = False) -> Node:
        node = Node(None, self._source, composed.start_mark.line + 1 if self._numbered else None)
        self._check_limits(node, depth)
        if not _CORE_TAG.fullmatch(composed.tag):
            raise node.error(f"the tag {quoted(composed.tag)} is not supported. Put text that starts with ! in quotes.")
        if in_brackets and _THOUSANDS.fullmatch(self._text, composed.start_mark.index, composed.end_mark.index):
            raise node.error("inside brackets a comma separates values. Write numbers without one, as in 10000.")
        if isinstance(composed, ScalarNode):
            node.value = self._scalar(composed)
            node.written = None if isinstance(node.value, str) else composed.value
        else:
            is_mapping = isinstance(composed, MappingNode)
            parts = itertools.chain(*composed.value) if is_mapping else composed.value
            children = [self.node(part, depth + 1, composed.flow_style) for part in parts]
            node.value = _mapping(children[::2], children[1::2]) if is_mapping else children
        return node

    def _check_limits(self, node: Node, depth: int) -> None:
        self._values += 1
        self._line_reached = max(self._line_reached, node.line or 0)  # the alias is at fault, not what it repeats
        if depth > MAX_NESTING:
            raise self._source.error(_TOO_DEEP, self._line_reached or None)
        if self._values > MAX_VALUES:
            problem = f"the file passes the limit of {MAX_VALUES:,} values, counting what its aliases repeat"
            raise self._source.error(problem, self._line_reached or None)


def _mapping(keys: list[Node], values: list[Node]) -> dict[str, Node]:
    """ruamel's own merging is not used, because it lets a key be given twice beside a `<<`."""
    merged: dict[str, Node] = {}
    entries: dict[str, Node] = {}
    for key, value in zip(keys, values, strict=True):
        if key.is_mapping or key.is_list:
            raise key.error(f"a key must be a name, not {key.shown}")
        if key.text in entries:
            also = f" (also on line {entries[key.text].line})" if key.line else ""
            raise key.error(f"{quoted(key.text)} is given twice{also}. Keep one.")
        if key.text == "<<":
            for other in value.as_list():
                merged = other.entries("what << merges") | merged
        else:
            value.line = key.line
            entries[key.text] = value
    return merged | entries


def _syntax_error(error: MarkedYAMLError, text: str, source: Source) -> InputError:
    lines = text.split("\n")
    found = min(error.problem_mark.line, len(lines) - 1)
    if isinstance(error, MaxDepthExceededError):
        return source.error(_TOO_DEEP, found + 1)
    if isinstance(error, ComposerError):
        return source.error(f"{error.problem}. If the * starts some text, put the text in quotes.", found + 1)
    opened = found if error.context_mark is None else min(error.context_mark.line, found)
    unclosed = any(kind in (error.context or "") for kind in ("flow", "quoted"))
    suspects = [found, opened, *[line for line in range(found) if lines[line].strip()][-1:]]
    for line in suspects:
        for pattern, cure in _SLIPS:
            if re.search(pattern, lines[line][:500]):
                return source.error(f"this is not valid YAML. {cure}", line + 1)
    if unclosed:
        return source.error("a bracket or quote that opens here is not closed, or a comma is missing.", opened + 1)
    line = opened if "simple key" in (error.context or "") else found
    return source.error(f"this is not valid YAML ({error.problem}). Check the indentation and the colons.", line + 1)


@lru_cache(maxsize=16)  # the workbench reads the same files again after every edit
def composed(text: str) -> tuple[Any, ...]:
    """ruamel's nodes for each document. They must not be changed."""
    yaml = YAML(typ="safe", pure=True)
    yaml.max_depth = MAX_NESTING + 1
    with warnings.catch_warnings(action="ignore"):
        return tuple(yaml.compose_all(text))


def _documents(text: str, source: Source, numbered: bool) -> tuple[Any, ...]:
    try:
        return composed(text)
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise source.error(f"remove the control character U+{error.character:04X}", line) from error
    except MarkedYAMLError as error:
        problem = _syntax_error(error, text, source)
        raise (problem if numbered else source.error(problem.problem)) from error
    except (AssertionError, OverflowError, ValueError) as error:  # the parser's answer to `%YAML 1.3` or "\UFFFFFFFF"
        raise source.error(f"this is not valid YAML 1.2 ({error})") from error


def without_trailing_spaces(text: str) -> str:
    """YAML allows a tab at the end of a line, but the parser does not."""
    return re.sub(r"(?m)(?<![ \t])[ \t]+$", "", text)


def parse_yaml(text: str, source: Source, numbered: bool = True) -> Node:
    text = without_trailing_spaces(text)
    for what, limit, mark in _COUNTED_MARKS:
        if excess := next(itertools.islice(mark.finditer(text), limit, None), None):
            line = text.count("\n", 0, excess.end()) + 1
            raise source.error(f"the file passes the limit of {limit:,} {what}", line)
    documents = map(_Converter(text, source, numbered).node, _documents(text, source, numbered))
    filled = [document for document in documents if document.value is not None]
    if len(filled) > 1:
        raise filled[1].error("a second document starts here. Remove the '---' above it, or give it its own file.")
    return filled[0] if filled else Node(None, source)


def read_yaml(path: Path, notices: list[str], text: str | None = None) -> Node:
    """Read a YAML file. If `text` is given, it is read as if it were the file's content."""
    source = Source(str(path), path.parent, notices)
    root = parse_yaml(decode(read_bytes(path, MAX_YAML_BYTES), source) if text is None else text, source)
    if root.value is None:
        raise source.error("the file is empty")
    return root
