"""The Parquet files of a run. Each is written once, has its checksum in its name, and lists its spans in its footer.

Those lists are the only record of what has been played, so nothing can disagree with the rows. The footer of a file of
games also has a mark that ties it to its run, and the name of its file of moves.
"""

import json
import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from tembo_sim.engine.contract.policy import short_hash
from tembo_sim.experiment.plan.spans import Span
from tembo_sim.experiment.storage.folder import GAMES, MOVES, NOT_CONTENT, write_whole
from tembo_sim.experiment.storage.row_schema import KEY, Types

if TYPE_CHECKING:
    import pyarrow as pa

_STEM = r"part-(\d{6,})-([0-9a-f]{8})"
_NAME = re.compile(rf"{_STEM}\.parquet")
_COPY_NAME = re.compile(rf"(?!\.).*{_STEM}.*\.parquet")  # a hidden `._part-...` is macOS's own
_SPANS_KEY, _MARK_KEY, _MOVES_KEY = b"tembo_sim.spans", b"tembo_sim.mark", b"tembo_sim.moves"
_VALUES_AT_A_TIME = 8192


@dataclass(frozen=True)
class Part:
    """A file of games, whose rows are those of its spans in order. `mark` and `moves_name` may be empty."""

    number: int
    games: Path
    spans: list[Span]
    columns: Types
    mark: str
    moves_name: str

    @property
    def moves(self) -> Path | None:
        """Where the moves kept from these games should be, if any were."""
        return self.games.parent.with_name(MOVES) / self.moves_name if self.moves_name else None

    @property
    def games_count(self) -> int:
        return sum(span.games for span in self.spans)


@dataclass(frozen=True)
class Listing:
    """All that is in `games/` and `moves/`, of whatever run."""

    parts: list[Part]
    moves: list[Path]
    damaged: list[Path]
    others: list[Path]  # not written by a run


def part_number(path: Path) -> int:
    return int(path.name.split("-")[1])


def is_renamed_part(path: Path) -> bool:
    """Whether one of a listing's `others` is a copy, such as a sync client's `part-... (conflicted copy).parquet`."""
    return path.is_file() and bool(_COPY_NAME.fullmatch(path.name))


def overlap(parts: Sequence[Part]) -> bool:
    spans = sorted(span for part in parts for span in part.spans)
    return any(one.cell == next_one.cell and next_one.start < one.stop for one, next_one in pairwise(spans))


def mark_of(spans: Sequence[Span], cell_ids: Sequence[str]) -> str:
    """A hash of the ids of these spans' cells. Cell numbers would not do: two copies of a run may reuse them."""
    return short_hash(*(f"{cell}:{cell_ids[cell]},".encode() for cell in sorted({span.cell for span in spans})))


def _read_part(path: Path) -> Part | None:
    import pyarrow.parquet as pq

    with path.open("rb") as file:
        try:
            metadata = pq.read_metadata(file)
            footer = metadata.metadata
            spans = [Span(*span) for span in json.loads(footer[_SPANS_KEY])]
        except (KeyError, TypeError, ValueError):
            return None
    columns = {field.name: str(field.type).replace("double", "float64") for field in metadata.schema.to_arrow_schema()}
    mark, moves_name = (footer.get(key, b"").decode() for key in (_MARK_KEY, _MOVES_KEY))
    return Part(part_number(path), path, spans, columns, mark, moves_name)


def list_files(folder: Path) -> Listing:
    """The games are listed first, so that the moves of each are found even while a run is writing."""
    found = Listing([], [], [], [])
    for kind in (GAMES, MOVES):
        for path in sorted(path for path in (folder / kind).glob("*") if path.name not in NOT_CONTENT):
            name = _NAME.fullmatch(path.name)
            if name is None or not path.is_file():
                found.others.append(path)
            elif f"{zlib.crc32(path.read_bytes()):08x}" != name[2]:
                found.damaged.append(path)
            elif kind == MOVES:
                found.moves.append(path)
            elif part := _read_part(path):
                found.parts.append(part)
            else:
                found.others.append(path)
    return found


def _write(folder: Path, kind: str, number: int, table: "pa.Table", footer: Mapping[bytes, str]) -> str:
    import pyarrow as pa
    import pyarrow.parquet as pq

    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(
        sink,
        table.schema,
        compression="zstd",
        write_statistics=list(KEY),
        write_batch_size=_VALUES_AT_A_TIME,
        store_schema=False,  # or readers would take text that came as a dictionary for categories
    ) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata(footer)
    content = memoryview(sink.getvalue())
    name = f"part-{number:06d}-{zlib.crc32(content):08x}.parquet"
    write_whole(folder, Path(kind, name), content)
    return name


def write_part(
    folder: Path, number: int, spans: Sequence[Span], cell_ids: Sequence[str], games: "pa.Table", moves: "pa.Table"
) -> None:
    """The games go last: until they are there, the part does not count."""
    moves_name = _write(folder, MOVES, number, moves, {}) if len(moves) else ""
    footer = {_SPANS_KEY: json.dumps(spans), _MARK_KEY: mark_of(spans, cell_ids), _MOVES_KEY: moves_name}
    _write(folder, GAMES, number, games, footer)
