"""What a table can overlook. In most blind spots the network is shown no trace of a thing, or only its usual value."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from tembo_sim.engine.core.records import Tables, View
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
from tembo_sim.games.tembo.bots.features.sketch import LANES_BY_FAMILY, SKETCH_LANES, sketched_energy
from tembo_sim.games.tembo.bots.network import INPUT_VECTOR
from tembo_sim.games.tembo.rules.language import AT_MATRIARCH
from tembo_sim.games.tembo.rules.triggers import matriarch_price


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

# Energy looks scarce too, so the table lingers for food. Without that it would often starve before the cards ran out.
_WAY = _Unseen(("way_gained", "onward_gained", "step_gain"), {"energy": 0.5, "means": 0.5, "energy_margin": -1.2})

# Each blind spot's bit, in the order of the parameters in policies.py.
OVERLOOKS_LIONS, NEGLECTS_FOOD, IGNORES_DECK, IGNORES_NEXT_PLAYER = 1, 2, 4, 8
HOARDS_TOKENS, WASTES_TOKENS, DAWDLES, UNDERVALUES_FOOD = 16, 32, 64, 128
_HIDDEN = {
    OVERLOOKS_LIONS: _LIONS,
    NEGLECTS_FOOD: _FOOD,
    IGNORES_DECK: _DECK,
    IGNORES_NEXT_PLAYER: _NEXT_PLAYER,
    DAWDLES: _WAY,
}
HIDING = sum(_HIDDEN)
# What `undervalues_food` takes off a move's score for each point of energy. A hungry network values food above this.
_DISCOUNT, _HUNGRY_DISCOUNT = 12.0, 6.0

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
    """A SIGHT for each mask of blind spots."""
    table = np.zeros(HIDING + 1, SIGHT)
    table["seen_features"], table["seen_lanes"], table["usual"] = feature_lanes([-1] * len(FEATURE_LIST)), -1, np.nan
    for bit, spot in _HIDDEN.items():
        rows, hidden = np.arange(len(table)) & bit > 0, spot.move_features
        table["seen_features"][rows] &= feature_lanes([-(feature.name not in hidden) for feature in FEATURE_LIST])
        table["seen_lanes"][rows] &= np.array([[-(name not in hidden) for name in lanes] for lanes in LANES_BY_FAMILY])
        for name, value in spot.inputs.items():
            table["usual"].view(INPUTS)[name][rows] = value
    is_seen = np.isnan(table["usual"])
    table["count"], table["hidden_input"] = (~is_seen).sum(1), np.argsort(is_seen, kind="stable")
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


@kernel
def discount_food(tables: Tables, view: View, shortlist: Record, scores: Any, best: int) -> int:
    """Mark down the moves that gain energy, and return the best one's place."""
    is_hungry = view.energy <= matriarch_price(tables, view, AT_MATRIARCH) + 1
    discount = _HUNGRY_DISCOUNT if is_hungry else _DISCOUNT
    for place in range(shortlist.count):
        energy = shortlist.features[place].energy if place < shortlist.described else sketched_energy(shortlist, place)
        scores[place] -= discount * energy
    for place in range(shortlist.count):
        if scores[place] > scores[best]:
            best = place
    return best
