"""The weights of a learned bot with the names of its inputs, and the file that holds them."""

import io
import zipfile
import zlib
from collections.abc import Collection
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.jit.memory import address, aligned_zeros
from tembo_sim.engine.learning.records import BRAIN, FIRST_FEATURE_ROW, IDS, MOST_KINDS, MOST_ROWS, NONE, ROW

FORMAT = 1
_MOST_IDS = 2**21
_MOST_BYTES = 64 * 2**20  # of a file, unpacked
_NUMBERS = ("score_worth", "progress_worth", "temperature", "usual_lead")


class _Header(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)

    learned_format: int
    first_ids: dict[str, Annotated[int, Field(ge=0, le=_MOST_IDS - max(IDS.values()))]]
    numbers: tuple[float, float, Annotated[float, Field(gt=0)], Annotated[float, Field(gt=0)]]
    is_certain: list[bool] = Field(min_length=MOST_KINDS, max_length=MOST_KINDS)
    about: dict[str, Any]


class Brain:
    """`about` is free for the teacher's notes, and is kept in the file."""

    def __init__(self) -> None:
        self.about: dict[str, Any] = {}
        self.rows, self.row_of = FIRST_FEATURE_ROW, np.zeros(_MOST_IDS, np.int32)
        self.weights, self.record = aligned_zeros(MOST_ROWS, ROW), np.zeros(1, BRAIN)
        self.record["weights"], self.record["row_of"] = address(self.weights), address(self.row_of)
        self.record[["temperature", "usual_lead"]] = 1
        self._first_ids: dict[str, int] = {}  # of each input's features, by its style and name
        self._next_id = 0

    def known_id(self, name: str, style: int) -> int:
        return self._first_ids.get(f"{style} {name}", NONE)

    def any_id(self, name: str, style: int, *, but: Collection[str] = ()) -> int:
        if self.known_id(name, style) == NONE and name not in but and self._next_id + max(IDS.values()) <= _MOST_IDS:
            self._first_ids[f"{style} {name}"] = self._next_id
            self._next_id += IDS[style]
        return self.known_id(name, style)

    def add_rows(self, ids: np.ndarray) -> np.ndarray:
        """Give these features rows, as far as there is room, and return the rows."""
        rows = np.arange(self.rows, min(self.rows + len(ids), MOST_ROWS))
        self.row_of[ids[: len(rows)]], self.rows = rows, self.rows + len(rows)
        return rows

    def to_bytes(self) -> bytes:
        used, file = np.flatnonzero(self.row_of), io.BytesIO()
        header = _Header(
            learned_format=FORMAT,
            first_ids=self._first_ids,
            numbers=self.record[list(_NUMBERS)].tolist()[0],
            is_certain=self.record["is_certain"][0].tolist(),
            about=self.about,
        )
        np.savez_compressed(
            file,
            header=np.frombuffer(header.model_dump_json().encode(), np.uint8),
            ids=used[np.argsort(self.row_of[used])].astype("<i4"),
            weights=self.weights[: self.rows].view(np.float32).astype("<f2"),
        )
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        """Compiled code trusts what is read here, so all of it is checked. Raises InputError."""
        brain = cls()
        try:
            if sum(item.file_size for item in zipfile.ZipFile(io.BytesIO(content)).infolist()) > _MOST_BYTES:
                raise ValueError("it is too large")
            file = np.load(io.BytesIO(content))
            header = _Header.model_validate_json(file["header"].tobytes())
            if header.learned_format > FORMAT:
                raise InputError("these weights were written by a later tembo-sim. Upgrade to use them.")
            brain.add_rows(file["ids"])
            brain.weights[: brain.rows].view(np.float32)[:] = np.asarray_chkfinite(file["weights"])
        except (ValueError, LookupError, TypeError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(
                "these are not the weights of a `learned` bot. Write them with `tembo-sim train`."
            ) from error
        brain.about, brain._first_ids = header.about, header.first_ids
        brain._next_id = max(header.first_ids.values(), default=0) + max(IDS.values())
        brain.record[list(_NUMBERS)], brain.record["is_certain"] = header.numbers, header.is_certain
        return brain
