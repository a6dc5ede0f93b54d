"""What a table can overlook. In a blind spot the network is shown no trace of a thing, or only its usual value."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import address_of, record_at, record_dtype
from tembo_sim.engine.jit.simd import load, store
from tembo_sim.games.tembo.bots.features.move import (
    FAMILIES,
    FEATURE_LANES,
    FEATURE_LIST,
    FEATURE_VECTOR,
    feature_lanes,
)
from tembo_sim.games.tembo.bots.features.placement import WALKS_INTO_LIONS
from tembo_sim.games.tembo.bots.features.position import INPUT_COUNT, INPUTS
from tembo_sim.games.tembo.bots.features.sketch import LANES_BY_FAMILY, SKETCH_LANES
from tembo_sim.games.tembo.bots.network import INPUT_VECTOR


@dataclass(frozen=True)
class _Unseen:
    move_features: tuple[str, ...] = ()  # read as 0
    inputs: dict[str, Any] = field(default_factory=dict)  # read as these values: about their means in `skilled`'s games


_LIONS = _Unseen(
    ("exposed", "exposed_later", "peril", "lion_near", "other_lion_near", "closing", "refuge_peril", "refuge_closing"),
    {"peril": 0.0, "expected_catch": 0.0, "on_matriarch": 0.0, "lions_together": 0.0, "front_peril": 0.3}
    | {"exposed": 0.33, "exposed_later": 0.39, "expected_loss": 0.17, "closing": 1.1, "front_closing": 1.2}
    | {"by_matriarch": (1.0, 0.7), "by_front": (1.0, 0.7), "by_goal": (0.8, 0.65), "by_onward": (0.67, 0.6)}
    | {"lions_soon": 1.0, "lions_later": 0.86, "chases_soon": 0.5, "chases_later": 0.2, "hemmed": 0.4},
)
_FOOD = _Unseen(
    (
        *("energy", "half_tree", "wasted", "next_energy", "second_energy", "food_near", "food_ahead", "later_food"),
        *("card_tree", "kept_tree", "tree_detour", "tree_distance", "rival_tree"),
    )
)
# The deck always looks as it does halfway through an ordinary game, and no double is expected.
_DECK = _Unseen(
    inputs={"cards": 1.0, "turns": 1.0, "last_turns": 0.0, "matriarchs": 0.9, "lions": 1.2, "energy_margin": -0.25}
    | {"tier_cards": 0.9, "tier_matriarchs": 0.9, "tier_lions": 0.9, "next_tier_near": 0.0, "lion_due": 1.0}
    | {"matriarch_due": 1.0, "matriarch_odds": 0.7, "lion_odds": 0.6, "double_odds": 0.0, "next_double_odds": 0.0}
    | {"slack": 1.3, "turns_spare": 1.3, "short_of_time": -1.0, "pace": 1.1}
)
_NEXT_PLAYER = _Unseen(
    (
        *("next_gain", "next_energy", "next_purple", "next_best", "both_best"),
        *("second_gain", "second_energy", "second_purple", "second_best"),
    )
)

# In the order of their bits, which is that of the parameters in policies.py.
_HIDDEN = (_LIONS, _FOOD, _DECK, _NEXT_PLAYER)
HIDING_MASKS = 1 << len(_HIDDEN)
IGNORES_NEXT_PLAYER = 1 << _HIDDEN.index(_NEXT_PLAYER)
HOARDS_TOKENS, WASTES_TOKENS = HIDING_MASKS, 2 * HIDING_MASKS

# What is left in sight under one combination of blind spots.
SIGHT = record_dtype(
    ("seen_features", "i2", (FEATURE_LANES,)),  # all bits set, or none
    ("seen_lanes", "i2", (FAMILIES, SKETCH_LANES)),
    ("count", "i8"),  # of hidden inputs
    ("hidden_input", "i4", (INPUT_COUNT,)),
    ("usual", "f4", (INPUT_COUNT,)),
)


@cache
def sights() -> np.ndarray:
    """A SIGHT for each mask below HIDING_MASKS."""
    table = np.zeros(HIDING_MASKS, SIGHT)
    for mask, sight in enumerate(table):
        unseen = [spot for bit, spot in enumerate(_HIDDEN) if mask >> bit & 1]
        hidden = {name for spot in unseen for name in spot.move_features}
        sight["seen_features"] = feature_lanes([-(feature.name not in hidden) for feature in FEATURE_LIST])
        sight["seen_lanes"] = [[-(name not in hidden) for name in lanes] for lanes in LANES_BY_FAMILY]
        usual = sight["usual"]
        usual[:] = np.nan
        for name, value in (item for spot in unseen for item in spot.inputs.items()):
            usual.view(INPUTS)[name] = value
        places = np.flatnonzero(~np.isnan(usual))
        sight["count"], sight["hidden_input"][: len(places)] = len(places), places
    return table


@kernel
def hide_features(sight: Record, shortlist: Record) -> None:
    for place in range(shortlist.described):
        features = shortlist.features[place]
        peril, lanes = features.peril, record_at(FEATURE_VECTOR, address_of(features)).lanes
        store(lanes, (), load(lanes, ()) & load(sight.seen_features, ()))
        if peril == WALKS_INTO_LIONS:  # nobody overlooks two lions in the area that they step into
            features.peril = peril


@kernel
def hide_sketches(sight: Record, shortlist: Record) -> None:
    for place in range(shortlist.count):
        levels = shortlist.sketches[place].levels
        store(levels, (), load(levels, ()) & load(sight.seen_lanes, shortlist.family[place]))


@kernel
def hide_inputs(sight: Record, inputs: Record) -> None:
    values = record_at(INPUT_VECTOR, address_of(inputs)).values
    for index in range(sight.count):
        values[sight.hidden_input[index]] = sight.usual[sight.hidden_input[index]]
