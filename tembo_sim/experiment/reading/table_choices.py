"""What a user says about a table that could be read in several ways, and the words in which to ask for it."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.spelling import fold
from tembo_sim.experiment.reading.nodes import quoted

IGNORE = "ignore"

_ROWS = re.compile(r"(?:(?P<sheet>.+)!)?(?P<first>\d{1,7})(?: ?(?:\.\.|-) ?(?P<last>\d{1,7}))?")


@dataclass(frozen=True)
class TableChoices:
    sheets: Sequence[str] = ()
    columns: Mapping[str, str] = field(default_factory=dict)  # by header: the name to read it under, or IGNORE
    skip_rows: Sequence[str] = ()  # each as `5`, `5..24` or `April!5`
    yaml_file: str | None = None  # the table's name as a YAML file gives it; without it, advice names options

    def skipped(self, sheet: str) -> list[range]:
        spans = []
        for text in self.skip_rows:
            span = _ROWS.fullmatch(text.strip())
            if span is None or int(span["last"] or span["first"]) < int(span["first"]):
                raise InputError(f"rows to skip are written as 5, 5..24 or April!5, not as {quoted(text)}.")
            if span["sheet"] is None or fold(span["sheet"]) == fold(sheet):
                spans.append(range(int(span["first"]), int(span["last"] or span["first"]) + 1))
        return spans

    def to_read(self, sheets: Iterable[str]) -> str:
        names = list(sheets)
        return self._advice("sheet", names, " ".join(f'--sheet "{name}"' for name in names))

    def to_map(self, header: str, name: str = IGNORE) -> str:
        return self._advice("columns", {header: name}, f'--column "{header}={name}"')

    def to_skip(self, rows: int | str, sheet: str) -> str:
        span = f"{sheet}!{rows}" if len(self.sheets) > 1 else rows
        return self._advice("skip_rows", span, f'--skip-rows "{span}"')

    def _advice(self, key: str, value: object, option: str) -> str:
        if self.yaml_file is None:
            return option
        file, written = (json.dumps(part, ensure_ascii=False) for part in (self.yaml_file, value))
        return f"{{file: {file}, {key}: {written}}}"
