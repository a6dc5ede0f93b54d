"""YAML 1.2 as nodes. The tree is built from the parser's events, so that limits apply before anything is expanded."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading.files import decode, read_bytes
from tembo_sim.experiment.reading.limits import MAX_ALIASES, MAX_NESTING, MAX_VALUES, MAX_YAML_BYTES
from tembo_sim.experiment.reading.nodes import Node, Source, quoted

_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"[-+]?[0-9]{1,40}")
_FLOAT = re.compile(r"[-+]?([0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))([eE][-+]?[0-9]{1,2})?")
_CORE_TAG = re.compile(r"tag:yaml.org,2002:(str|int|float|bool|null|seq|map)|!")
_VALUE_MARK = re.compile(r"[,\[{]|:\s|-\s|(?<=\S)\n(?= *[^\s#-])")
_MERGE_KEY = "<<"

# What a line that does not parse may show, and the cure.
_SLIPS = (
    (r"^ *\t|:\t", "Use spaces: YAML does not allow a tab here."),
    (r"^\s*[\w.]+\s*=", "Write a colon and a space in place of '='."),
    (r"^\s*[\w.]+:[^\s]", "Put a space after the colon."),
    ("^[^:]*\uff1a", "Use a plain colon in place of the full-width one."),
    (r'"[^"]*\\', "Write a path with / or in single quotes."),
    (r"^\s*[\w.]+: +[^\s\"'{\[#][^#]*: ", "Put text that holds a colon in quotes."),
)


def _scalar(event: Any) -> Any:
    text = event.value
    if event.style or str(event.tag).endswith(":str"):
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # JSON writes an emoji as two escapes
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    return int(text) if _INTEGER.fullmatch(text) else float(text) if _FLOAT.fullmatch(text) else text


def _depth(node: Node) -> int:
    children = node.value.values() if node.is_mapping else node.value if node.is_list else None
    return 0 if children is None else 1 + max(map(_depth, children), default=0)


class _Builder:
    def __init__(self, text: str, source: Source, numbered: bool) -> None:
        self._text = text
        self._source = source
        self._numbered = numbered
        self._events: Iterator[Any] = YAML(typ="safe", pure=True).parse(text)
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._values = 0
        self._aliases = 0

    def document(self) -> Node:
        starts = (event for event in self._events if isinstance(event, events.DocumentStartEvent))
        documents = (self._node(next(self._events), 0) for _ in starts)
        filled = (document for document in documents if document.value is not None)
        first, second = next(filled, Node(None, self._source)), next(filled, None)
        if second is not None:
            raise second.error("a second document starts here. Remove the '---' above it, or give it its own file.")
        return first

    def _node(self, event: Any, depth: int) -> Node:
        node = Node(None, self._source, event.start_mark.line + 1 if self._numbered else None)
        if isinstance(event, events.AliasEvent):
            return self._alias(event.anchor, node, depth)
        if event.tag is not None and not _CORE_TAG.fullmatch(str(event.tag)):
            raise node.error(
                f"the tag {quoted(str(event.tag))} is not supported. Put text that starts with ! in quotes."
            )
        values_before = self._values
        self._count(1, node, depth)
        if isinstance(event, events.ScalarEvent):
            node.value = _scalar(event)
            node.written = None if isinstance(node.value, str) else event.value
        elif isinstance(event, events.SequenceStartEvent):
            node.value = list(self._children(event, depth))
        else:
            node.value = self._mapping(self._children(event, depth))
        if event.anchor:
            self._anchors[event.anchor] = (node, self._values - values_before)
        return node

    def _count(self, values: int, node: Node, depth: int) -> None:
        self._values += values
        if depth > MAX_NESTING:
            raise node.error(f"values are nested more than {MAX_NESTING} deep, which is the limit")
        if self._values > MAX_VALUES:
            raise node.error(f"the file passes the limit of {MAX_VALUES:,} values, counting what its aliases repeat")

    def _alias(self, anchor: str, place: Node, depth: int) -> Node:
        self._aliases += 1
        if self._aliases > MAX_ALIASES:
            raise place.error(f"the file passes the limit of {MAX_ALIASES:,} aliases")
        if anchor not in self._anchors:
            raise place.error(
                f"the alias *{anchor} needs a finished &{anchor} above it. If it is text, put it in quotes."
            )
        node, size = self._anchors[anchor]
        self._count(size, place, depth + _depth(node))
        return replace(node)

    def _children(self, start: Any, depth: int) -> Iterator[Node]:
        for event in self._events:
            if isinstance(event, events.CollectionEndEvent):
                return
            child = self._node(event, depth + 1)
            if start.flow_style and self._is_split_number(event):
                raise child.error("inside brackets a comma separates values. Write numbers without one, as in 10000.")
            yield child

    def _is_split_number(self, event: Any) -> bool:
        """Whether this is the `000` of `10,000`."""
        start, end = event.start_mark.index, event.end_mark.index
        return re.fullmatch(r"\d,0\d\d", self._text[start - 2 : end]) is not None

    def _mapping(self, children: Iterator[Node]) -> dict[str, Node]:
        merged: dict[str, Node] = {}
        entries: dict[str, Node] = {}
        for key, child in zip(children, children, strict=True):
            if key.is_mapping or key.is_list:
                raise key.error(f"a key must be a name, not {key.shown}")
            if key.text in entries:
                first = entries[key.text].line
                raise key.error(
                    f"{quoted(key.text)} is given twice{f' (also on line {first})' if first else ''}. Keep one."
                )
            if key.text == _MERGE_KEY:
                for other in child.as_list():
                    merged = other.entries("what << merges") | merged
            else:
                child.line = key.line
                entries[key.text] = child
        return merged | entries


def _syntax_error(error: MarkedYAMLError, text: str, source: Source) -> InputError:
    lines = text.split("\n")
    found = min(error.problem_mark.line, len(lines) - 1)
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


def parse_yaml(text: str, source: Source, numbered: bool = True) -> Node:
    text = re.sub(r"(?m)(?<![ \t])[ \t]+$", "", text)  # YAML allows a tab at the end of a line, but the parser does not
    # Parsing is slow, so a file with far too many values is told by its punctuation.
    if len(_VALUE_MARK.findall(text)) > MAX_VALUES:
        raise source.error(f"the file passes the limit of {MAX_VALUES:,} values")
    try:
        with warnings.catch_warnings(action="ignore"):
            return _Builder(text, source, numbered).document()
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise source.error(f"remove the control character U+{error.character:04X}", line) from error
    except MarkedYAMLError as error:
        problem = _syntax_error(error, text, source)
        raise (problem if numbered else source.error(problem.problem)) from error
    except (AssertionError, OverflowError, ValueError) as error:  # the parser's answer to `%YAML 1.3` or "\UFFFFFFFF"
        if isinstance(error, InputError):
            raise
        raise source.error(f"this is not valid YAML 1.2 ({error})") from error


def read_yaml(path: Path, notices: list[str]) -> Node:
    source = Source(str(path), path.parent, notices)
    root = parse_yaml(decode(read_bytes(path, MAX_YAML_BYTES), source), source)
    if root.value is None:
        raise source.error("the file is empty")
    return root
