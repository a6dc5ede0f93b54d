"""The dense layers' gradients for one rollout buffer, as whole matrix products."""

from typing import Any

import numpy as np

from tembo_sim.games.tembo.bots.weights import Layers
from tembo_sim.games.tembo.learning.rollout_buffer import LEARN_FROM_BUFFER


def _forward(layer: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    sums = inputs @ layer[:-1]
    sums += layer[-1]
    return np.maximum(sums, 0, out=sums)


def _by_layer(inputs: np.ndarray, by_sums: np.ndarray) -> np.ndarray:
    return np.vstack([inputs.T @ by_sums, by_sums.sum(axis=0)])


def buffer_gradients(buffer: Any, layers: Layers) -> Layers:
    """The direction that raises the reward and fits the values.

    The gradient of `features` is for the rows that the kernels read, not yet for the differences that are stored.
    """
    count = int(buffer["decisions"])
    inputs = buffer["inputs"][:count]
    lower = _forward(layers["value"], inputs)
    top = _forward(layers["value_top"], lower)
    raw = top @ layers["value_out"] + layers["value_bias"][0]
    buffer["value"][:count] = 0.5 + 0.5 * raw / np.sqrt(1 + raw * raw)
    LEARN_FROM_BUFFER(buffer)

    # The advantage is also the value's error. Leaving out the sigmoid's slope fits it as cross-entropy would.
    error = buffer["advantage"][:count]
    by_top = np.outer(error, layers["value_out"]) * (top > 0)
    by_lower = (by_top @ layers["value_top"][:-1].T) * (lower > 0)
    by_value_bias = np.zeros_like(layers["value_bias"])
    by_value_bias[0] = error.sum()

    units = _forward(layers["position"], inputs)
    heads = {f"to_{name}": buffer[f"by_{name}"][:count] for name in ("bias", "output", "kind")}
    by_units = sum(by_head @ layers[name][:-1].T for name, by_head in heads.items()) * (units > 0)
    return {
        "position": _by_layer(inputs, by_units),
        **{name: _by_layer(units, by_head) for name, by_head in heads.items()},
        "features": buffer["by_features"],
        "value": _by_layer(inputs, by_lower),
        "value_top": _by_layer(lower, by_top),
        "value_out": error @ top,
        "value_bias": by_value_bias,
    }
