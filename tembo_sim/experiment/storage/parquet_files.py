"""The Parquet files of a run. Each is written once, has its checksum in its name, and lists its spans in its footer.

Those lists are the only record of what has been played, so nothing can disagree with the rows.
"""

import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.plan.spans import Span
from tembo_sim.experiment.storage.folder import GAMES, MOVES, write_whole
from tembo_sim.experiment.storage.row_schema import KEY

if TYPE_CHECKING:
    import pyarrow as pa

_NAME = re.compile(r"part-(\d{6,})-([0-9a-f]{8})\.parquet")
_SPANS_KEY = b"tembo_sim.spans"
_VALUES_AT_A_TIME = 8192


@dataclass(frozen=True)
class Part:
    """A file of games, whose rows are those of its spans in order, and the file of the moves kept from them."""

    number: int
    games: Path
    moves: Path | None
    spans: list[Span]


@dataclass(frozen=True)
class Inventory:
    parts: list[Part]
    damaged: list[Path]
    leftovers: list[Path]  # sound files whose partner is damaged or was never written
    strays: list[Path]  # not written by a run

    @property
    def spans(self) -> list[Span]:
        return [span for part in self.parts for span in part.spans]


def _is_sound(path: Path, checksum: str) -> bool:
    return f"{zlib.crc32(path.read_bytes()):08x}" == checksum


def _spans(path: Path) -> list[Span]:
    import pyarrow.parquet as pq

    with path.open("rb") as file:
        return [Span(*span) for span in json.loads(pq.read_metadata(file).metadata[_SPANS_KEY])]


def take_inventory(folder: Path) -> Inventory:
    sound: dict[str, dict[int, Path]] = {GAMES: {}, MOVES: {}}
    damaged: dict[Path, int] = {}
    strays = []
    for kind, files in sound.items():
        for path in sorted((folder / kind).glob("*")):
            name = _NAME.fullmatch(path.name)
            if name is None:
                strays.append(path)
            elif _is_sound(path, name[2]):
                twin = files.setdefault(int(name[1]), path)
                if twin != path:
                    raise InputError(
                        f"it and {twin.name} have one number: move away the one from another run", str(path)
                    )
            else:
                damaged[path] = int(name[1])
    whole = sorted(set(sound[GAMES]) - set(damaged.values()))
    parts = [Part(n, sound[GAMES][n], sound[MOVES].get(n), _spans(sound[GAMES][n])) for n in whole]
    leftovers = [files[number] for files in sound.values() for number in files.keys() - whole]
    return Inventory(parts, list(damaged), leftovers, strays)


def _write(folder: Path, kind: str, number: int, table: "pa.Table", spans: Sequence[Span] = ()) -> None:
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
        if spans:
            writer.add_key_value_metadata({_SPANS_KEY: json.dumps(spans)})
    content = memoryview(sink.getvalue())
    write_whole(folder, Path(kind, f"part-{number:06d}-{zlib.crc32(content):08x}.parquet"), content)


def write_part(folder: Path, number: int, spans: Sequence[Span], games: "pa.Table", moves: "pa.Table") -> None:
    """The games go last: until they are there, the part does not count."""
    if len(moves):
        _write(folder, MOVES, number, moves)
    _write(folder, GAMES, number, games, spans)
