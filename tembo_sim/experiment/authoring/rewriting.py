"""Turn the edited text of a YAML file back into bytes, so that what was not edited stays exactly as it was.

Edits are made on the tidied text that the reader sees, which has lost the encoding, the line ends and any odd spaces.
"""

import json
import re
import statistics
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher

from tembo_sim.experiment.authoring.patching import scalars
from tembo_sim.experiment.reading.files import LINE_END, as_written, tidied
from tembo_sim.experiment.reading.yaml_files import composed, without_trailing_spaces


def _escaped(text: str, encoding: str) -> str:
    """A value with a character that the encoding lacks is put in double quotes, where YAML has escapes for it."""
    for scalar in reversed([scalar for document in composed(text) for scalar in scalars(document)]):
        start, end = scalar.start_mark.index, scalar.end_mark.index
        try:
            text[start:end].encode(encoding)
        except UnicodeEncodeError:
            text = text[:start] + json.dumps(scalar.value) + text[start + len(text[start:end].rstrip()) :]
    return text


def _comments(line: str) -> Iterator[str]:
    """All that may be one: a # may also stand inside a value."""
    return (line[mark.start() :] for mark in re.finditer("#", line))


def _with_own_comment(line: str, originals: Mapping[str, str]) -> str:
    comment = next((comment for comment in _comments(line) if comment in originals), None)
    return line if comment is None else line.removesuffix(comment) + originals[comment]


def rewritten(content: bytes, text: str) -> bytes:
    """What a file that holds `content` must hold to be read as `text`."""
    written, encoding, byte_order_mark = as_written(content)
    if text == (old_text := tidied(written)):
        return content
    lines, ends = LINE_END.split(written), LINE_END.findall(written)
    usual_end = statistics.mode(ends or ["\n"])
    old = without_trailing_spaces(old_text).removesuffix("\n").split("\n")
    new = _escaped(without_trailing_spaces(text), encoding).removesuffix("\n").split("\n")
    originals = {tidied(comment).rstrip(): comment for line in lines for comment in _comments(line)}
    kept = [line + end for line, end in zip(lines, [*ends, usual_end * bool(lines[-1])], strict=True)]
    result = []
    for change, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if change == "equal":
            result += kept[old_start:old_end]
        else:
            result += [_with_own_comment(line, originals) + usual_end for line in new[new_start:new_end]]
    result += kept[len(old) :]  # such as the end of a code fence
    if result[-1] == kept[-1]:  # the last line has no end, unless more now follows it
        result[-1] = lines[-1]
    return byte_order_mark + "".join(result).encode(encoding)
