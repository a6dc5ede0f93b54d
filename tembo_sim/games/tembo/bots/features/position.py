"""A position as the numbers that the networks take, each scaled to about 1. Seats are counted from the one to move."""

from tembo_sim.engine.core.records import Tables, View
from tembo_sim.engine.jit.compiling import Record, disjoint_kernel, kernel
from tembo_sim.engine.jit.memory import address_of, clear_bytes, local_record, record_at, record_dtype
from tembo_sim.engine.jit.simd import greater, load, store
from tembo_sim.games.tembo.bots.features.expansion import write_expansion
from tembo_sim.games.tembo.bots.features.move import CALLING, FAMILIES, FEATURE_VECTOR, FEATURES, OTHER_MOVE
from tembo_sim.games.tembo.bots.features.position_map import write_lions, write_march, write_supplies, write_walk
from tembo_sim.games.tembo.bots.features.position_supply import write_deck, write_energy, write_rules, write_supply
from tembo_sim.games.tembo.bots.features.records import Survey
from tembo_sim.games.tembo.rules.grid import COLOUR_COUNT
from tembo_sim.games.tembo.rules.limits import PUBLISHED_PLAYERS

_SEAT = record_dtype(
    *((name, "f4") for name in ("rested", "no_rested", "few_rested", "tired", "on_map", "nearly_out", "matriarch")),
    *((name, "f4") for name in ("footprints", "paws", "rotates", "food", "hidden")),
)
# The best that the kept moves offer, by family. They are known only after the screen, so too late for the move layer.
_OFFERS = (
    *((name, "f4", (3,)) for name in ("best_gain", "best_two_gains", "best_energy", "best_next_energy", "best_purple")),
    *((name, "f4") for name in ("can_visit", "can_drink", "call_is_safe")),
    ("best_next_merit", "f4", (3,)),
)
INPUTS = record_dtype(
    ("seats", _SEAT, (PUBLISHED_PLAYERS,)),
    ("phase", "f4", (4,)),
    ("players", "f4", (PUBLISHED_PLAYERS,)),
    *((name, "f4") for name in ("thrift", "tokens", "has_token", "may_rotate", "held_back", "lifelines")),
    # Energy
    *((name, "f4") for name in ("energy", "energy_room", "energy_margin", "means", "call_starves", "double_starves")),
    *((name, "f4") for name in ("two_calls_starve", "call_unaffordable", "double_unaffordable", "food", "all_food")),
    ("energy_at_most", "f4", (6,)),
    ("standing", "f4", (COLOUR_COUNT,)),
    # Rule numbers and events
    *((name, "f4") for name in ("call_price", "double_price", "water_gain", "rough_cost", "no_paw", "no_rotate")),
    *((name, "f4") for name in ("hand_size", "bonuses", "events", "gentle_lions", "safe_entry", "lion_toll")),
    *((name, "f4") for name in ("will_wake", "will_calm", "will_feed", "will_tire", "will_remove", "will_lift")),
    # The deck
    *((name, "f4") for name in ("cards", "turns", "matriarchs", "lions", "held_matriarchs", "tier_cards")),
    *((name, "f4") for name in ("tier_matriarchs", "tier_lions", "matriarch_odds", "lion_odds", "double_odds")),
    *((name, "f4") for name in ("next_double_odds", "matriarch_due", "lion_due", "next_tier_near", "last_turns")),
    # The walk
    *((name, "f4") for name in ("way", "blocked", "slack", "short_of_time", "pace", "landmarks", "purple")),
    *((name, "f4") for name in ("homeward", "goal_distance", "at_goal", "onward_distance", "goal_purple")),
    *(
        (name, "f4")
        for name in ("purple_covered", "matriarch_lag", "unbuilt", "herd", "team_rested", "team", "near_end")
    ),
    # Lions, the nearer to the Matriarch first
    *((name, "f4", (2,)) for name in ("by_matriarch", "on_matriarch", "by_front", "by_goal", "by_onward", "stands")),
    *((name, "f4") for name in ("lions_apart", "lions_together", "one_lion", "exposed", "exposed_later")),
    *((name, "f4") for name in ("expected_loss", "expected_catch")),
    ("peril", "f4", (3,)),
    *_OFFERS,
    # The route, and how well each hand suits it
    *((name, "f4") for name in ("steps", "builds", "builds_soon", "open_steps", "rough_soon", "turns_spare")),
    *((name, "f4") for name in ("lions_soon", "lions_later")),
    ("strides", "f4", (PUBLISHED_PLAYERS,)),
    ("closing", "f4"),
    # Cards that fit the landmark ahead, and the food and bonuses in hand and on the route
    ("fits", "f4", (PUBLISHED_PLAYERS,)),
    *((name, "f4") for name in ("hand_food", "hand_food_later", "food_soon", "food_soon_later", "route_food", "rough")),
    ("bonuses_soon", "f4", (4,)),
    *((name, "f4") for name in ("route_step_bonuses", "step_bonuses", "onward_purple")),
    # The lions against a herd that keeps to its route
    *((name, "f4") for name in ("chases_soon", "chases_later", "hemmed", "front_peril", "front_closing")),
    *((name, "f4", (2,)) for name in ("lion_ahead", "lion_off_route")),
    # Other maps and rules
    *((name, "f4") for name in ("boards", "spare_landmarks", "fifth_player", "more_predators", "lion_speed")),
    ("vital_pieces", "f4"),
    # These are always 0, and are here because weights files name them. A guess at what the rules will bring makes a
    # bot no stronger, and lets a rule change games in which it never fires.
    *((name, "f4") for name in ("energy_due", "elephants_due", "wakes_due")),
)
INPUT_COUNT = INPUTS.itemsize // 4
_FIRST_OFFER = INPUTS.fields[_OFFERS[0][0]][1] // 4  # type: ignore[index]
OFFER_INPUTS = slice(_FIRST_OFFER, _FIRST_OFFER + record_dtype(*_OFFERS).itemsize // 4)
_MOST = record_dtype(("features", FEATURES, (FAMILIES,)), ("two_gains", "i8", (FAMILIES,)))
_MOST_SIZE = _MOST.itemsize
_INPUTS_SIZE = INPUTS.itemsize


@kernel
def write_offers(shortlist: Record, out: Record) -> None:
    most = local_record(_MOST)
    clear_bytes(most, _MOST_SIZE)
    visits = safe = False
    for index in range(shortlist.kept):
        features, family = shortlist.features[index], shortlist.family[index]
        lanes = record_at(FEATURE_VECTOR, address_of(most.features[family])).lanes
        store(lanes, (), greater(load(lanes, ()), load(record_at(FEATURE_VECTOR, address_of(features)).lanes, ())))
        most.two_gains[family] = max(most.two_gains[family], features.way_gained + features.next_gain)
        visits |= features.purple_left == 1
        safe |= (family == CALLING) & (features.peril < 3) & (features.energy_after > 1)
    for family in range(OTHER_MOVE):
        best = most.features[family]
        out.best_gain[family], out.best_two_gains[family] = (
            min(best.way_gained, 30) / 10,
            min(most.two_gains[family], 45) / 15,
        )
        out.best_energy[family], out.best_next_energy[family] = best.energy / 2, best.next_energy / 2
        out.best_purple[family] = max(best.purple, best.next_purple >> 2) / 2
        out.best_next_merit[family] = min(best.next_best, 40) / 15
        out.can_drink = max(out.can_drink, best.water > 1)
    out.can_visit, out.call_is_safe = visits, safe


@disjoint_kernel
def write_inputs(tables: Tables, view: View, survey: Survey, thrift: bool, out: Record) -> None:
    """Write all the position's inputs but the offers. With `thrift`, what is left after a win has a worth."""
    clear_bytes(out, _INPUTS_SIZE)
    out.thrift = thrift
    write_supply(tables, view, survey, out)
    write_rules(tables, view, out)
    matriarchs, lions, turns = write_deck(tables, view, out)
    write_energy(tables, view, matriarchs, out)
    write_walk(tables, view, survey, turns, out)
    write_lions(tables, view, survey, out)
    write_supplies(tables, view, survey, out)
    write_march(tables, view, survey, lions, turns, out)
    write_expansion(tables, view, survey, out)
