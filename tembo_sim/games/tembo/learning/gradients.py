"""The gradients for one rollout buffer: the move layer's in compiled code, and the dense layers' as matrix products."""

import math
from typing import Any

import numpy as np

from tembo_sim.engine.jit.bits import lowest_bit
from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import clear_bytes
from tembo_sim.engine.jit.simd import filled, load, store, to_float, where_less
from tembo_sim.engine.learning.advantages import pull_on_score
from tembo_sim.games.tembo.bots.features.position import OFFER_INPUTS
from tembo_sim.games.tembo.bots.network import FEATURE_ROWS, MOVE_UNITS, UNIT
from tembo_sim.games.tembo.bots.weights import Layers
from tembo_sim.games.tembo.learning.advantages import LUCK_HEADS, estimate_advantages
from tembo_sim.games.tembo.learning.rollout_buffer import BUFFER


@kernel
def _pass_back(buffer: Record, decision: int, first: int) -> None:
    advantage, entropy = buffer.advantage[decision], 0.0
    for index in range(first, buffer.options_end[decision]):
        entropy -= buffer.options[index].chance * math.log(buffer.options[index].chance)
    output = to_float(load(buffer.output, decision)) * (1 / UNIT)
    by_bias = by_output = filled(output, 0)
    store(buffer.by_kind, decision, 0)
    for index in range(first, buffer.options_end[decision] if entropy > 0 else first):
        option = buffer.options[index]
        is_chosen, lead = index == buffer.chosen[decision], math.log(option.chance) + entropy
        push = pull_on_score(advantage, is_chosen, option.chance, lead, buffer.entropy_bonus, 0.0)
        units = to_float(load(option.units, ())) * (1 / UNIT)
        by_sums = where_less(filled(units, 0), units, output * push, 0)
        by_bias, by_output = by_bias + by_sums, by_output + units * push
        buffer.by_kind[decision, option.kind] += push
        used = option.used
        while used:
            row = option.rows.lanes[lowest_bit(used)]
            store(buffer.by_features, row, load(buffer.by_features, row) + by_sums)
            used &= used - 1
    store(buffer.by_bias, decision, by_bias)
    store(buffer.by_output, decision, by_output)


@kernel
def _learn_from_buffer(buffer: Record) -> None:
    estimate_advantages(buffer)
    clear_bytes(buffer.by_features, 4 * FEATURE_ROWS * MOVE_UNITS)
    for decision in range(buffer.decisions):
        _pass_back(buffer, decision, buffer.options_end[decision - 1] if decision else 0)


_LEARN_FROM_BUFFER = Entry(_learn_from_buffer, None, BUFFER)


def _forward(layer: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    sums = inputs @ layer[:-1]
    sums += layer[-1]
    return np.maximum(sums, 0, out=sums)


def _backward(by_outputs: np.ndarray, layer: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """By the sums of the layer below."""
    by_inputs = by_outputs @ layer[:-1].T
    by_inputs *= inputs > 0
    return by_inputs


def _by_layer(inputs: np.ndarray, by_sums: np.ndarray) -> np.ndarray:
    return np.vstack([inputs.T @ by_sums, np.ones(len(by_sums), np.float32) @ by_sums])


def _value_gradients(buffer: Any, layers: Layers, inputs: np.ndarray) -> Layers:
    lower = _forward(layers["value"], inputs)
    top = _forward(layers["value_top"], lower)
    heads = np.column_stack([np.append(layers["value_out"], layers["value_bias"][0]), layers["critic"]])
    raw = top @ heads[:-1] + heads[-1]
    chances = raw[:, :LUCK_HEADS]
    chances[:] = 0.5 + 0.5 * chances / np.sqrt(1 + chances * chances)
    buffer["heads"][: len(raw)] = raw
    _LEARN_FROM_BUFFER(buffer)

    errors = buffer["errors"][: len(raw)]  # leaving out the sigmoid's slope fits a chance as cross-entropy would
    by_top, by_heads = _backward(errors, heads, top), _by_layer(top, errors)
    return {
        "value": _by_layer(inputs, _backward(by_top, layers["value_top"], lower)),
        "value_top": _by_layer(lower, by_top),
        "value_out": by_heads[:-1, 0],
        "value_bias": np.pad(by_heads[-1, :1], (0, len(layers["value_bias"]) - 1)),
        "critic": by_heads[:, 1:],
    }


def buffer_gradients(buffer: Any, layers: Layers, version: int) -> Layers:
    """The direction that raises the reward, fits the values and teaches the screen.

    Those of `features` and `sketches` are for the rows that the kernels read, not for the differences that are stored.
    """
    count, lessons = int(buffer["decisions"]), int(buffer["lessons"])
    inputs = buffer["inputs"][:count]
    gradients = _value_gradients(buffer, layers, inputs)
    if version > 1:
        inputs[:, OFFER_INPUTS] = 0
    units = _forward(layers["position"], inputs)
    heads = {f"to_{name}": buffer[f"by_{name}"][:count] for name in ("bias", "output", "kind")}
    by_units = sum(by_head @ layers[name][:-1].T for name, by_head in heads.items()) * (units > 0)
    taught = units[buffer["lesson_decision"][:lessons]]  # the screen only borrows these, and does not shape them
    return gradients | {
        "position": _by_layer(inputs, by_units),
        **{name: _by_layer(units, by_head) for name, by_head in heads.items()},
        "to_screen_bias": _by_layer(taught, buffer["by_screen_bias"][:lessons]),
        "to_screen_output": _by_layer(taught, buffer["by_screen_output"][:lessons]),
        "features": buffer["by_features"],
        "sketches": buffer["by_sketches"],
    }
