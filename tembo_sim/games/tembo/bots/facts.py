"""The named numbers that describe a move. One that does not apply to a move is 0.

Way and detours are walking costs, in which an open space counts 4 (see terrain.py).
"""

from dataclasses import dataclass

import numpy as np

from tembo_sim.engine.compiling import kernel
from tembo_sim.engine.pointers import record_dtype

LEVELS = 16  # the network tells this many values of a fact apart
FACT_LANES = 64
_LARGEST = 99

# Each family of moves has its own weights.
PLACING, BUILDING, CALLING, OTHER_MOVE, FAMILIES = range(5)


@dataclass(frozen=True)
class Fact:
    """The network sees `value >> shift`, held between `lowest` and `lowest + LEVELS - 1`."""

    name: str
    meaning: str
    lowest: int = 0
    shift: int = 0


FACT_LIST = (
    Fact("kind", "one more than the kind in the move's code; 13 for a double"),
    Fact("spaces", "spaces covered"),
    Fact("way_gained", "how much shorter the way left becomes", -7, 1),
    Fact("detour", "how far the move lies off the best route", 0, 2),
    Fact("onward_gained", "way gained towards the goal after the next", -7, 1),
    Fact("goal_distance", "the walk to the next goal afterwards", 0, 2),
    Fact("purple", "purple spaces covered; for the Matriarch, less those given up", -4),
    Fact("purple_left", "1 for finishing a landmark or winning, and one more for each purple space still empty there"),
    Fact("energy", "energy gained, before any is paid"),
    Fact("energy_after", "2 more than the energy afterwards; 1 for starving"),
    Fact("half_tree", "energy in trees that are left half covered"),
    Fact("wasted", "tree spaces covered to no purpose, and energy beyond the most"),
    Fact("water", "1 for covering water, and one more for each elephant gained"),
    Fact("elephants", "elephants placed"),
    Fact("rested_after", "the player's rested elephants afterwards"),
    Fact("next_rested", "the next player's rested elephants afterwards"),
    Fact("second_rested", "those of the player after that"),
    Fact("team_gain", "elephants that the team gains, less those it loses", -3),
    Fact("exposed", "more elephants that the next Lion card would take", -5),
    Fact("exposed_later", "more elephants that the Lion card after that would take", -5),
    Fact("peril", "4 for walking into both lions; 3, 2 or 1 if the first, second or third Lion card would catch her"),
    Fact("lion_near", "how near the nearer lion is, up to 13"),
    Fact("other_lion_near", "how near the farther lion is"),
    Fact("step_gain", "further way that a single space could then gain", -4, 1),
    Fact("step_prize", "what a single space could then be: 1 for water, 2 for a tree, 4 for purple, added up"),
    Fact("room", "empty spaces next to the move afterwards"),
    Fact("next_gain", "further way that the next player's cards could gain, after any step bonus", -2, 1),
    Fact("next_energy", "energy that they could gain"),
    Fact("next_purple", "2 for each purple space that they could cover, and 7 more for the last"),
    Fact("second_gain", "as next_gain, for the player after that; after a build, following the next one", -2, 1),
    Fact("second_energy", "as next_energy, for the player after that"),
    Fact("second_purple", "as next_purple, for the player after that"),
    Fact("food_near", "spaces of edible trees within three cells"),
    Fact("card_shape", "the card given up: three for each space of its footprint past the first, 1 for paw, 2 rotate"),
    Fact("card_tree", "its tree: twice the energy, and 1 more if the standee stands"),
    Fact("bonus", "the area's bonus: 1 all, 2 other, 3 take, 4 step"),
    Fact("distance", "the walk from the herd to the nearest space of the card built", 0, 2),
    Fact("crossing", "how much longer than the best route is one across the card built, plus 16", 0, 2),
    Fact("onward_detour", "how far the area lies off the route from the next goal to the one after, plus 4", 0, 2),
    Fact("onward_crossing", "as crossing, for that route", 0, 2),
    Fact("later_detour", "how far the area lies off the rest of the tour, plus 4", 0, 2),
    Fact("tree_detour", "as crossing, by way of the card's tree", 0, 2),
    Fact("tree_distance", "the walk from the herd to the card's tree", 0, 2),
    Fact("water_distance", "the walk from the herd to the card's water", 0, 2),
    Fact("rough", "rough spaces covered, or on the card built"),
    Fact("card_stride", "how far the card given up would carry the herd on the route ahead, in quarter steps"),
    Fact("next_best", "the merit of the next player's best placement: way, energy, purple and water together", 0, 1),
    Fact("second_best", "as next_best, for the player after that", 0, 1),
    Fact("both_best", "next_best and second_best together", 0, 2),
    Fact("closing", "how much nearer to the Matriarch two Lion cards would bring both lions", -8),
    Fact("card_fit", "purple spaces past the first that the card given up could cover at the landmark ahead"),
    Fact("kept_fit", "as card_fit, for the best of the cards kept"),
    Fact("kept_tree", "as card_tree, for the best of the cards kept"),
    Fact("kept_stride", "as card_stride, for the best of the cards kept"),
    Fact("food_ahead", "as food_near, but only those that are not behind the herd"),
    Fact("later_food", "as food_ahead, of trees whose standee lies down"),
    Fact("water_ahead", "as food_ahead, of water"),
    Fact("frontage", "unbuilt cells ahead that the herd would touch"),
    Fact("rival_tree", "1 if a tree of the card's colour already stands on the route ahead"),
    Fact("refuge_peril", "the peril if the Matriarch were then called to the move's area"),
    Fact("refuge_closing", "how near to her there two Lion cards would bring both lions"),
)
FACT_COUNT = len(FACT_LIST)
DOUBLE_KIND = 13

FACTS = record_dtype(*((fact.name, "i2") for fact in FACT_LIST), ("unused", "i2", (FACT_LANES - FACT_COUNT,)))
FACT_VECTOR = record_dtype(("lanes", "i2", (FACT_LANES,)))  # the same bytes
FACTS_SIZE = FACTS.itemsize


def fact_lanes(values: list[int]) -> np.ndarray:
    return np.array(values + [0] * (FACT_LANES - FACT_COUNT), np.int16)


@kernel
def bounded(value: int) -> int:
    """Within a fact's range, since a cost can be FAR."""
    return max(-_LARGEST, min(value, _LARGEST))
