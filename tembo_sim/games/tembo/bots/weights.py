"""Weights as they are trained and stored, and as the kernels read them.

A stored row of a feature is the *difference* from the level next nearer to 0. Neighbouring levels thus share what they
learn, and a level that training never met acts like the last one that it did.
"""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import resources
from typing import Any

import numpy as np

from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.jit.memory import aligned_zeros
from tembo_sim.games.tembo.bots.features.move import FAMILIES, FEATURE_COUNT, FEATURE_LIST, LEVELS, feature_lanes
from tembo_sim.games.tembo.bots.network import MOST_WHOLE, MOVE_UNITS, UNIT, WEIGHTS

FORMAT = 1
LAYERS = ("position", "to_bias", "to_output", "to_kind", "features", "value", "value_top", "value_out", "value_bias")
_BY_FEATURE = (FAMILIES, FEATURE_COUNT, LEVELS, MOVE_UNITS)
_LARGEST_UNPACKED = 16 * 2**20

Layers = dict[str, np.ndarray]


def _stored_as(layer: str) -> str:
    return "facts" if layer == "features" else layer


@dataclass(frozen=True)
class Weights:
    layers: Layers
    training: dict[str, Any]  # what it was trained on: see training_range.py

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        about = np.frombuffer(json.dumps({"format": FORMAT, "training": self.training}).encode(), np.uint8)
        arrays: dict[str, Any] = {_stored_as(name): self.layers[name].astype(np.float16) for name in LAYERS}
        np.savez_compressed(file, about=about, **arrays)
        return file.getvalue()


@cache
def shipped_weights() -> bytes:
    return resources.files("tembo_sim.games.tembo").joinpath("data/skilled.npz").read_bytes()


@lru_cache(maxsize=16)
def read_weights(content: bytes) -> Weights:
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as file:
            if sum(member.file_size for member in file.zip.infolist()) > _LARGEST_UNPACKED:
                raise ValueError("it is too large")
            about = json.loads(file["about"].tobytes())
            if about["format"] > FORMAT:
                raise InputError("these weights were written by a newer tembo-sim: upgrade it, or train them again")
            layers = {name: file[_stored_as(name)].astype(np.float32) for name in LAYERS}
            if any(
                layer.shape != WEIGHTS[name].shape or not np.isfinite(layer).all() for name, layer in layers.items()
            ):
                raise ValueError("its layers do not fit")
            return Weights(layers, about["training"])
    except InputError:
        raise
    except (
        OSError,
        EOFError,
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise InputError("the weights file is damaged, or is not one that `tembo-sim train` wrote for Tembo") from error


def _from_zero(steps: np.ndarray, lowest: int) -> np.ndarray:
    """One feature's rows, for every family, summed outwards from the level of 0."""
    zero, rows = -lowest, np.zeros_like(steps)
    rows[:, zero + 1 :] = np.cumsum(steps[:, zero + 1 :], axis=1)
    rows[:, :zero] = np.cumsum(steps[:, :zero][:, ::-1], axis=1)[:, ::-1]
    return rows


@cache
def level_sums() -> np.ndarray:
    """For each feature, the matrix of 0 and 1 that turns its stored steps into its rows."""
    return np.stack([_from_zero(np.eye(LEVELS, dtype=np.float32)[None], feature.lowest)[0] for feature in FEATURE_LIST])


def by_feature(rows: np.ndarray) -> np.ndarray:
    return rows.reshape(_BY_FEATURE)


def fill_record(record: np.ndarray, layers: Layers, feature_rows: np.ndarray) -> None:
    for name in LAYERS:
        if name != "features":
            record[name][0] = layers[name]
    record["features"][0] = np.rint(UNIT * feature_rows).clip(-MOST_WHOLE, MOST_WHOLE).reshape(-1, MOVE_UNITS)
    record["shift"] = feature_lanes([feature.shift for feature in FEATURE_LIST])
    record["lowest"] = feature_lanes([feature.lowest for feature in FEATURE_LIST])
    record["highest"] = feature_lanes([feature.lowest + LEVELS - 1 for feature in FEATURE_LIST])
    record["zero_row"] = feature_lanes([index * LEVELS - feature.lowest for index, feature in enumerate(FEATURE_LIST)])


@lru_cache(maxsize=16)
def weights_record(content: bytes) -> np.ndarray:
    """The kernels' form of a weights file. The sums run in a fixed order, without BLAS, so every CPU gets the same."""
    layers, record = read_weights(content).layers, aligned_zeros(1, WEIGHTS)
    steps = by_feature(layers["features"])
    fill_record(
        record, layers, np.stack([_from_zero(steps[:, i], f.lowest) for i, f in enumerate(FEATURE_LIST)], axis=1)
    )
    return record
