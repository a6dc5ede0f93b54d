"""Arrow arrays laid over NumPy's memory. `pyarrow.array` would copy it, and import pandas while the workers wait."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import pyarrow as pa


def _bits(flags: np.ndarray) -> np.ndarray:
    return np.packbits(flags, bitorder="little")


def numbers(values: np.ndarray, present: np.ndarray | None = None) -> "pa.Array":
    """Contiguous numbers or bools, null where they are not `present`."""
    import pyarrow as pa

    validity = None if present is None or present.all() else pa.py_buffer(_bits(present))
    data = pa.py_buffer(_bits(values) if values.dtype == bool else values)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [validity, data])


def texts(labels: Sequence[str], places: np.ndarray, present: np.ndarray | None = None) -> "pa.Array":
    """The labels at these places, as a dictionary array: Parquet stores text so, and need not hash each row's."""
    import pyarrow as pa

    encoded = [label.encode() for label in labels]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    dictionary = pa.StringArray.from_buffers(len(encoded), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))
    return pa.DictionaryArray.from_arrays(numbers(places, present), dictionary)


def picked(values: Sequence[Any], kind: str, places: np.ndarray) -> "pa.Array":
    """The Python values at these places, as the Arrow type named `kind`. None is null."""
    present = np.array([value is not None for value in values]).take(places) if None in values else None
    if kind != "string":
        return numbers(np.array([0 if value is None else value for value in values], kind).take(places), present)
    labels: dict[str, int] = {}
    codes = [0 if value is None else labels.setdefault(value, len(labels)) for value in values]
    return texts(list(labels), np.array(codes, np.int32).take(places), present)
