"""Weights as they are trained and stored, and as the kernels read them.

A stored row of a feature is the *difference* from the level next nearer to 0. Neighbouring levels thus share what they
learn, and a level that training never met acts like the last one that it did.

A file names its features and their scales, and is read by name. Features are only ever added: one that a file lacks has
weights of 0. A file with no names is the first release's, whose features are in data/first_features.json.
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
from pydantic import BaseModel, Field, ValidationError

from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.jit.memory import aligned_zeros
from tembo_sim.games.tembo.bots.features.move import FAMILIES, FEATURE_COUNT, FEATURE_LIST, LEVELS, feature_lanes
from tembo_sim.games.tembo.bots.features.position import INPUTS
from tembo_sim.games.tembo.bots.network import CRITIC_HEADS, MOST_WHOLE, MOVE_UNITS, UNIT, VALUE_TOP_UNITS, WEIGHTS

FORMAT = 3
NEWEST_VERSION = 2
_FIRST_LAYERS = (
    *("position", "to_bias", "to_output", "to_kind", "features"),
    *("value", "value_top", "value_out", "value_bias"),
)
_PLAYING_LAYERS = (*_FIRST_LAYERS, "to_screen_bias", "to_screen_output", "sketches")
LAYERS = {name: WEIGHTS[name].shape for name in _PLAYING_LAYERS} | {"critic": (VALUE_TOP_UNITS + 1, CRITIC_HEADS)}
_AS_WIDE_AS_THE_MOVE_LAYER = ("to_bias", "to_output", "features")
_SCREEN_MARGIN, _SCREEN_MOST = 5.0, 8
_BY_FEATURE = (FAMILIES, FEATURE_COUNT, LEVELS, MOVE_UNITS)
_LARGEST_UNPACKED = 16 * 2**20

Layers = dict[str, np.ndarray]


def _stored_as(layer: str) -> str:
    return "facts" if layer == "features" else layer


def _input_names(dtype: np.dtype, path: str = "") -> list[str]:
    """A name for each number of a record, such as `seats[1].rested`."""
    if dtype.names:
        return [name for field in dtype.names for name in _input_names(dtype[field], f"{path}.{field}".lstrip("."))]
    if dtype.shape:
        return [name for index in range(dtype.shape[0]) for name in _input_names(dtype.base, f"{path}[{index}]")]
    return [path]


MOVE_FEATURES = {feature.name: {"lowest": feature.lowest, "shift": feature.shift} for feature in FEATURE_LIST}
# An input's divisor is in the kernel that writes it, so the network's own scale is 1. A test holds each input's values.
POSITION_INPUTS = dict.fromkeys(_input_names(INPUTS), 1)


class _Training(BaseModel):
    ranges: dict[str, tuple[int, int]]


class _About(BaseModel):
    format: int
    version: int = Field(1, ge=1)
    move_features: dict[str, dict[str, int]]
    position_inputs: dict[str, float]
    training: _Training


@dataclass(frozen=True)
class Weights:
    layers: Layers
    training: dict[str, Any]  # what it was trained on: see training_range.py
    version: int  # of the policy that it was trained as

    def to_bytes(self) -> bytes:
        about = {"format": FORMAT, "version": self.version, "training": self.training}
        about |= {"move_features": MOVE_FEATURES, "position_inputs": POSITION_INPUTS}
        arrays: dict[str, Any] = {_stored_as(name): self.layers[name].astype(np.float16) for name in LAYERS}
        file = io.BytesIO()
        np.savez_compressed(file, about=np.frombuffer(json.dumps(about).encode(), np.uint8), **arrays)
        return file.getvalue()


@cache
def _data_file(name: str) -> bytes:
    return resources.files("tembo_sim.games.tembo").joinpath(f"data/{name}").read_bytes()


def shipped_weights(version: int = NEWEST_VERSION) -> bytes:
    return _data_file("skilled.npz" if version == 1 else f"skilled-{version}.npz")


def _read_about(text: bytes) -> _About:
    about = json.loads(text)
    if about["format"] > FORMAT:
        raise InputError("these weights were written by a newer tembo-sim: upgrade it, or train them again")
    if about.keys().isdisjoint(("move_features", "position_inputs")):
        about |= json.loads(_data_file("first_features.json"))
    try:
        return _About.model_validate(about)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        raise InputError(f"the weights file is damaged at '{key}' ({problem['msg']}): train it again") from error


def _places(kind: str, stored: dict[str, Any], known: dict[str, Any]) -> list[int]:
    """Where each of a file's features is in today's network."""
    for name, scale in stored.items():
        if name not in known:
            raise InputError(
                f"these weights use the {kind} '{name}', which this tembo-sim lacks: upgrade it, or train them again"
            )
        if scale != known[name]:
            raise InputError(
                f"these weights have the {kind} '{name}' on the scale {scale}, but this tembo-sim has it on "
                f"{known[name]}: train them again"
            )
    return [list(known).index(name) for name in stored]


def _by_name(stored: Layers, about: _About) -> Layers:
    """The stored layers, with each feature's rows in today's place."""
    features = _places("move feature", about.move_features, MOVE_FEATURES)
    inputs = [*_places("position input", about.position_inputs, POSITION_INPUTS), len(POSITION_INPUTS)]  # and the bias
    feature_rows = np.arange(WEIGHTS["features"].shape[0]).reshape(_BY_FEATURE[:-1])[:, features].ravel()
    rows: dict[str, Any] = {"position": inputs, "value": inputs, "features": feature_rows}
    layers = {name: np.zeros(shape, np.float32) for name, shape in LAYERS.items()}
    for name in _FIRST_LAYERS if about.format < FORMAT else LAYERS:
        is_narrow = about.format < FORMAT and name in _AS_WIDE_AS_THE_MOVE_LAYER
        layer, place = layers[name][:, : MOVE_UNITS // 2] if is_narrow else layers[name], rows.get(name, slice(None))
        if stored[name].shape != layer[place].shape or not np.isfinite(stored[name]).all():
            raise ValueError("its layers do not fit")
        layer[place] = stored[name]
    return layers


@lru_cache(maxsize=16)
def read_weights(content: bytes) -> Weights:
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as file:
            if sum(member.file_size for member in file.zip.infolist()) > _LARGEST_UNPACKED:
                raise ValueError("it is too large")
            about = _read_about(file["about"].tobytes())
            stored = {name: file[_stored_as(name)].astype(np.float32) for name in LAYERS if _stored_as(name) in file}
            layers = _by_name(stored, about)
            return Weights(layers, about.training.model_dump(mode="json"), about.version)
    except InputError:
        raise
    except (
        OSError,
        EOFError,
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        RecursionError,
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


def fill_record(record: np.ndarray, layers: Layers, feature_rows: np.ndarray, version: int) -> None:
    summed = {"features": feature_rows.reshape(-1, MOVE_UNITS), "sketches": layers["sketches"].cumsum(axis=2)}
    for name in _PLAYING_LAYERS:
        record[name][0] = np.rint(UNIT * summed[name]).clip(-MOST_WHOLE, MOST_WHOLE) if name in summed else layers[name]
    record["version"], record["screen_margin"], record["screen_most"] = version, _SCREEN_MARGIN, _SCREEN_MOST
    record["shift"] = feature_lanes([feature.shift for feature in FEATURE_LIST])
    record["lowest"] = feature_lanes([feature.lowest for feature in FEATURE_LIST])
    record["highest"] = feature_lanes([feature.lowest + LEVELS - 1 for feature in FEATURE_LIST])
    record["zero_row"] = feature_lanes([index * LEVELS - feature.lowest for index, feature in enumerate(FEATURE_LIST)])


@lru_cache(maxsize=16)
def weights_record(content: bytes) -> np.ndarray:
    """The kernels' form of a weights file. The sums run in a fixed order, without BLAS, so every CPU gets the same."""
    weights, record = read_weights(content), aligned_zeros(1, WEIGHTS)
    steps = by_feature(weights.layers["features"])
    rows = np.stack([_from_zero(steps[:, index], feature.lowest) for index, feature in enumerate(FEATURE_LIST)], axis=1)
    fill_record(record, weights.layers, rows, weights.version)
    return record
