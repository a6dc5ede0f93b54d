"""The named numbers that describe a move. One that does not apply to a move is 0.

Way and detours are walking costs, in which an open space counts 4 (see distances.py).
"""

from dataclasses import dataclass

import numpy as np

from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.engine.jit.memory import record_dtype

LEVELS = 16  # the network tells this many values of a feature apart
FEATURE_LANES = 64
_LARGEST = 99

# Each family of moves has its own weights.
PLACING, BUILDING, CALLING, OTHER_MOVE, FAMILIES = range(5)


@dataclass(frozen=True)
class BinnedFeature:
    """The network sees `value >> shift`, held between `lowest` and `lowest + LEVELS - 1`."""

    name: str
    meaning: str
    lowest: int = 0
    shift: int = 0


FEATURE_LIST = (
    BinnedFeature("kind", "one more than the kind in the move's code; 13 for a double"),
    BinnedFeature("spaces", "spaces covered"),
    BinnedFeature("way_gained", "how much shorter the way left becomes", -7, 1),
    BinnedFeature("detour", "how far the move lies off the best route", 0, 2),
    BinnedFeature("onward_gained", "way gained towards the goal after the next", -7, 1),
    BinnedFeature("goal_distance", "the walk to the next goal afterwards", 0, 2),
    BinnedFeature("purple", "purple spaces covered; for the Matriarch, less those given up", -4),
    BinnedFeature(
        "purple_left", "1 for finishing a landmark or winning, and one more for each purple space still empty there"
    ),
    BinnedFeature("energy", "energy gained, before any is paid"),
    BinnedFeature("energy_after", "2 more than the energy afterwards; 1 for starving"),
    BinnedFeature("half_tree", "energy in trees that are left half covered"),
    BinnedFeature("wasted", "tree spaces covered to no purpose, and energy beyond the most"),
    BinnedFeature("water", "1 for covering water, and one more for each elephant gained"),
    BinnedFeature("elephants", "elephants placed"),
    BinnedFeature("rested_after", "the player's rested elephants afterwards"),
    BinnedFeature("next_rested", "the next player's rested elephants afterwards"),
    BinnedFeature("second_rested", "those of the player after that"),
    BinnedFeature("team_gain", "elephants that the team gains, less those it loses", -3),
    BinnedFeature("exposed", "more elephants that the next Lion card would take", -5),
    BinnedFeature("exposed_later", "more elephants that the Lion card after that would take", -5),
    BinnedFeature(
        "peril", "4 for walking into both lions; 3, 2 or 1 if the first, second or third Lion card would catch her"
    ),
    BinnedFeature("lion_near", "how near the nearer lion is, up to 13"),
    BinnedFeature("other_lion_near", "how near the farther lion is"),
    BinnedFeature("step_gain", "further way that a single space could then gain", -4, 1),
    BinnedFeature("step_prize", "what a single space could then be: 1 for water, 2 for a tree, 4 for purple, added up"),
    BinnedFeature("room", "empty spaces next to the move afterwards"),
    BinnedFeature("next_gain", "further way that the next player's cards could gain, after any step bonus", -2, 1),
    BinnedFeature("next_energy", "energy that they could gain"),
    BinnedFeature("next_purple", "2 for each purple space that they could cover, and 7 more for the last"),
    BinnedFeature(
        "second_gain", "as next_gain, for the player after that; after a build, following the next one", -2, 1
    ),
    BinnedFeature("second_energy", "as next_energy, for the player after that"),
    BinnedFeature("second_purple", "as next_purple, for the player after that"),
    BinnedFeature("food_near", "spaces of edible trees within three cells"),
    BinnedFeature(
        "card_shape", "the card given up: three for each space of its footprint past the first, 1 for paw, 2 rotate"
    ),
    BinnedFeature("card_tree", "its tree: twice the energy, and 1 more if the standee stands"),
    BinnedFeature("bonus", "the area's bonus: 1 all, 2 other, 3 take, 4 step"),
    BinnedFeature("distance", "the walk from the herd to the nearest space of the card built", 0, 2),
    BinnedFeature("crossing", "how much longer than the best route is one across the card built, plus 16", 0, 2),
    BinnedFeature(
        "onward_detour", "how far the area lies off the route from the next goal to the one after, plus 4", 0, 2
    ),
    BinnedFeature("onward_crossing", "as crossing, for that route", 0, 2),
    BinnedFeature("later_detour", "how far the area lies off the rest of the tour, plus 4", 0, 2),
    BinnedFeature("tree_detour", "as crossing, by way of the card's tree", 0, 2),
    BinnedFeature("tree_distance", "the walk from the herd to the card's tree", 0, 2),
    BinnedFeature("water_distance", "the walk from the herd to the card's water", 0, 2),
    BinnedFeature("rough", "rough spaces covered, or on the card built"),
    BinnedFeature("card_stride", "how far the card given up would carry the herd on the route ahead, in quarter steps"),
    BinnedFeature(
        "next_best", "the merit of the next player's best placement: way, energy, purple and water together", 0, 1
    ),
    BinnedFeature("second_best", "as next_best, for the player after that", 0, 1),
    BinnedFeature("both_best", "next_best and second_best together", 0, 2),
    BinnedFeature("closing", "how much nearer to the Matriarch two Lion cards would bring both lions", -8),
    BinnedFeature("card_fit", "purple spaces past the first that the card given up could cover at the landmark ahead"),
    BinnedFeature("kept_fit", "as card_fit, for the best of the cards kept"),
    BinnedFeature("kept_tree", "as card_tree, for the best of the cards kept"),
    BinnedFeature("kept_stride", "as card_stride, for the best of the cards kept"),
    BinnedFeature("food_ahead", "as food_near, but only those that are not behind the herd"),
    BinnedFeature("later_food", "as food_ahead, of trees whose standee lies down"),
    BinnedFeature("water_ahead", "as food_ahead, of water"),
    BinnedFeature("frontage", "unbuilt cells ahead that the herd would touch"),
    BinnedFeature("rival_tree", "1 if a tree of the card's colour already stands on the route ahead"),
    BinnedFeature("refuge_peril", "the peril if the Matriarch were then called to the move's area"),
    BinnedFeature("refuge_closing", "how near to her there two Lion cards would bring both lions"),
)
FEATURE_COUNT = len(FEATURE_LIST)
DOUBLE_KIND = 13

FEATURES = record_dtype(
    *((feature.name, "i2") for feature in FEATURE_LIST), ("unused", "i2", (FEATURE_LANES - FEATURE_COUNT,))
)
FEATURE_VECTOR = record_dtype(("lanes", "i2", (FEATURE_LANES,)))  # the same bytes
FEATURES_SIZE = FEATURES.itemsize


def feature_lanes(values: list[int]) -> np.ndarray:
    return np.array(values + [0] * (FEATURE_LANES - FEATURE_COUNT), np.int16)


@kernel
def bounded(value: int) -> int:
    """Clamp a value to a feature's range, since a walking cost can be as large as FAR."""
    return max(-_LARGEST, min(value, _LARGEST))
