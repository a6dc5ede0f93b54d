"""What a user says about a table that could be read in several ways, and the words in which to ask for it."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.spelling import fold
from tembo_sim.experiment.reading.nodes import quoted

IGNORE = "ignore"

_ROWS = re.compile(r"(?:(?P<sheet>.+)!)?(?P<first>\d{1,7})(?: ?(?:\.\.|-) ?(?P<last>\d{1,7}))?")


@dataclass(frozen=True)
class SheetChoices:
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
        return replace(self, sheets=names)._as_yaml() or " ".join(f'--sheet "{name}"' for name in names)

    def to_map(self, header: str, name: str = IGNORE) -> str:
        return self._to_map({header: name})

    def to_replace(self, header: str, name: str) -> str:
        """To read a column in place of the one that now has this name."""
        old = next((key for key, given in self.columns.items() if fold(given) == fold(name)), name)
        return self._to_map({header: name, old: IGNORE})

    def to_skip(self, rows: int | str | list[str], sheet: str) -> str:
        prefix = f"{sheet}!" if len(self.sheets) > 1 else ""
        spans = [f"{prefix}{span}" for span in (rows if isinstance(rows, list) else [rows])]
        options = " ".join(f'--skip-rows "{span}"' for span in spans)
        return replace(self, skip_rows=[*self.skip_rows, *spans])._as_yaml() or options

    def _to_map(self, columns: Mapping[str, str]) -> str:
        options = " ".join(f'--column "{header}={name}"' for header, name in columns.items())
        return replace(self, columns={**self.columns, **columns})._as_yaml() or options

    def _as_yaml(self) -> str | None:
        """All the choices as YAML. Advice must give them all, since the user puts it in place of what is there."""
        if self.yaml_file is None:
            return None
        keys = {"file": self.yaml_file, "sheet": self.sheets, "columns": self.columns, "skip_rows": self.skip_rows}
        written = (f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items() if value)
        return f"{{{', '.join(written)}}}"
