"""A position as the numbers that the networks take, each scaled to about 1. Seats are counted from the one to move."""

from tembo_sim.engine.bits import bit_count
from tembo_sim.engine.compiling import Record, kernel
from tembo_sim.engine.pointers import clear_bytes, record_dtype
from tembo_sim.games.tembo.bots.facts import BUILDING, CALLING, PLACING
from tembo_sim.games.tembo.bots.survey import goal_area
from tembo_sim.games.tembo.bots.threats import lion_nearness
from tembo_sim.games.tembo.grid import COLOUR_COUNT
from tembo_sim.games.tembo.limits import MAX_PLAYERS
from tembo_sim.games.tembo.rules.effects import active_tile
from tembo_sim.games.tembo.rules.herd import area_at
from tembo_sim.games.tembo.rules.placing import bare_purple
from tembo_sim.games.tembo.rules.supply import elephants_of
from tembo_sim.games.tembo.rules.triggers import matriarch_price
from tembo_sim.games.tembo.rules.turn import cards_left, next_seat, tier_at
from tembo_sim.games.tembo.state import (
    AT_DOUBLE,
    AT_MATRIARCH,
    CALM_LIONS,
    GAIN_ENERGY,
    HIDDEN,
    LOSE_ELEPHANT,
    MATRIARCH_CARD,
    NO_PAW,
    NO_ROTATE,
    PAW,
    RICH,
    ROTATE,
    ROUGH_COST,
    TERMS,
    TIERS,
    TIRE,
    WAKE,
    WATER_GAIN,
)

_BLOCKED = 1500  # a way this long has no route at all
_WAY_A_TURN = 9  # about what a turn covers, building included
_HIDDEN_MATRIARCH = 0.2  # about how often a hidden card is hers

_SEAT = record_dtype(
    *((name, "f4") for name in ("rested", "no_rested", "few_rested", "tired", "on_map", "nearly_out", "matriarch")),
    *((name, "f4") for name in ("footprints", "paws", "rotates", "food", "hidden")),
)
INPUTS = record_dtype(
    ("seats", _SEAT, (MAX_PLAYERS,)),
    ("phase", "f4", (4,)),
    ("players", "f4", (MAX_PLAYERS,)),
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
    # The best that the moves offer, by family
    *((name, "f4", (3,)) for name in ("best_gain", "best_two_gains", "best_energy", "best_next_energy", "best_purple")),
    *((name, "f4") for name in ("can_visit", "can_drink", "call_is_safe")),
    ("best_next_merit", "f4", (3,)),
    # The route, and how well each hand suits it
    *((name, "f4") for name in ("steps", "builds", "builds_soon", "open_steps", "rough_soon", "turns_spare")),
    *((name, "f4") for name in ("lions_soon", "lions_later")),
    ("strides", "f4", (MAX_PLAYERS,)),
    ("closing", "f4"),
)
INPUT_COUNT = INPUTS.itemsize // 4
_INPUTS_SIZE = INPUTS.itemsize


@kernel
def _tree_energy(view: Record, colour: int) -> int:
    return view.terms[RICH + colour] * (view.standees_in_play >> colour & 1)


@kernel
def _write_seat(tables: Record, view: Record, survey: Record, seat: int, out: Record) -> float:
    """Returns the longest stride in its hand."""
    longest = 0
    rested = view.rested[seat]
    out.rested, out.no_rested, out.few_rested = min(rested, 14) / 6, rested == 0, rested < 3
    out.tired, out.on_map = min(view.tired[seat], 16) / 6, min(view.on_map[seat], 16) / 6
    out.nearly_out = max(0, 6 - elephants_of(view, seat)) / 3
    for index in range(view.hand_count[seat]):
        card = view.hand[seat, index]
        if card == MATRIARCH_CARD:
            out.matriarch = 1
        elif card == HIDDEN:
            out.hidden = 1
            out.matriarch += _HIDDEN_MATRIARCH * (0 < view.hand_back[seat, index] < TIERS)
        else:
            out.footprints += (tables.cards[card].shape[0].size - 2) / 2
            out.paws += (tables.cards[card].symbol == PAW) / 2
            out.rotates += (tables.cards[card].symbol == ROTATE) / 2
            out.food += (survey.cards[card].tree >> 1) * (survey.cards[card].tree & 1) / 3
            longest = max(longest, survey.cards[card].stride)
    return max(0, longest - 4) / 6


@kernel
def _write_table(tables: Record, view: Record, survey: Record, out: Record) -> None:
    seat = view.seat + 0
    for place in range(tables.players):
        out.strides[place] = _write_seat(tables, view, survey, seat, out.seats[place])
        out.held_matriarchs += out.seats[place].matriarch
        out.herd += view.on_map[seat] / 16
        out.team_rested += view.rested[seat] / 16
        out.team += elephants_of(view, seat) / 30
        seat = next_seat(tables, seat)
    out.phase[view.phase] = out.players[tables.players - 1] = 1
    out.tokens, out.has_token = min(view.tokens, 10) / 3, view.tokens > 0
    out.may_rotate, out.held_back, out.lifelines = view.may_rotate, view.held_back / 3, min(view.lifelines, 3)


@kernel
def _write_rules(tables: Record, view: Record, out: Record) -> None:
    """Each is 0 in the published game."""
    out.water_gain, out.rough_cost = (view.terms[WATER_GAIN] - 3) / 3, view.terms[ROUGH_COST] - 2
    out.no_paw, out.no_rotate = view.terms[NO_PAW], view.terms[NO_ROTATE]
    out.hand_size = tables.hand_size - (4 if tables.players == 1 else 3)
    team_bonuses = 3 * tables.all_gain + tables.other_gain + tables.take_gain - tables.take_loss + tables.step_gain
    out.bonuses = (tables.solo_gain - 4) / 2 if tables.players == 1 else (team_bonuses - 16) / 8
    out.gentle_lions, out.safe_entry = not tables.chase_on_standing, not tables.caught_on_entry
    out.lion_toll = tables.lion_toll - 1
    out.events = view.uses_events
    if view.events_revealed > 0:  # V1: after the next call, the newer tile fires again and the older one goes
        effect = active_tile(tables, view, 1).effect
        out.will_wake, out.will_calm, out.will_feed = effect >= WAKE, effect == CALM_LIONS, effect == GAIN_ENERGY
        out.will_tire, out.will_remove = effect == TIRE, effect == LOSE_ELEPHANT
        out.will_lift = active_tile(tables, view, 0).effect < TERMS


@kernel
def _write_deck(tables: Record, view: Record, out: Record) -> tuple[int, int]:
    """Returns the Matriarch cards to come, and about how many turns the deck will last."""
    matriarchs = lions = 0
    for tier in range(TIERS):
        matriarchs += view.matriarchs_left[tier]
        lions += view.lions_left[tier]
    cards, tier = cards_left(tables, view), tier_at(tables, view.cards_drawn)
    in_tier = tables.tier_end[tier] - view.cards_drawn
    tier_matriarchs, tier_lions = min(view.matriarchs_left[tier], in_tier), view.lions_left[tier]
    turns = cards - lions
    out.cards, out.turns, out.last_turns = min(cards, 90) / 30, min(turns, 75) / 25, max(0, 6 - turns) / 3
    out.matriarchs, out.lions = matriarchs / 5, lions / 5
    out.tier_cards, out.next_tier_near = min(in_tier, 30) / 10, in_tier <= 2
    out.tier_matriarchs, out.tier_lions = tier_matriarchs / 2, tier_lions / 2
    matriarch_odds = tier_matriarchs / max(1, in_tier - tier_lions)
    out.matriarch_odds, out.lion_odds = 3 * matriarch_odds, 3 * tier_lions / max(1, in_tier)
    out.matriarch_due, out.lion_due = tier_matriarchs > 0, tier_lions > 0
    out.double_odds = out.matriarch_odds * out.seats[0].matriarch
    out.next_double_odds = out.matriarch_odds * out.seats[1].matriarch
    return matriarchs, turns


@kernel
def _write_energy(tables: Record, view: Record, matriarchs: int, out: Record) -> None:
    energy = view.energy
    call, double = matriarch_price(tables, view, AT_MATRIARCH), matriarch_price(tables, view, AT_DOUBLE)
    means = energy + view.tokens * tables.token_energy
    out.energy, out.energy_room = energy / 6, max(0, 3 - tables.max_energy + energy) / 2
    out.means, out.energy_margin = min(means, 30) / 8, max(-30, min(means - call * matriarchs, 30)) / 8
    out.call_price, out.double_price = call - 2, (double - 5) / 2
    out.call_starves, out.double_starves, out.two_calls_starve = energy <= call, energy <= double, energy <= 2 * call
    out.call_unaffordable, out.double_unaffordable = means <= call, means <= double
    for step in range(6):
        out.energy_at_most[step] = energy <= 1 + step + step // 2
    for colour in range(COLOUR_COUNT):
        out.standing[colour] = _tree_energy(view, colour) * (view.standees >> colour & 1) / 2
        out.food += out.standing[colour] / 2
        out.all_food += _tree_energy(view, colour) / 2
    out.all_food -= 2.5


@kernel
def _write_walk(tables: Record, view: Record, survey: Record, turns: int, out: Record) -> None:
    terrain, goal, onward = survey.terrain, survey.tour[0], survey.tour[1]
    way = min(survey.way, _BLOCKED)
    purple = 2 - survey.purple_covered
    for slot in range(tables.slots):
        if terrain.landmarks_left >> slot & 1:
            purple += bit_count(tables.faces[view.face[goal_area(view, slot)]].purple)
    needed = way / _WAY_A_TURN + purple / 3
    out.way, out.blocked, out.near_end = min(way, 500) / 150, way == _BLOCKED, max(0, 8 - needed) / 4
    out.slack = max(-2.0, min((turns - needed) / 6, 3.0))
    out.short_of_time = max(-1.0, min((needed - turns) / 2, 1.0))
    out.pace = min(2 * needed / (turns + 2), 4.0)
    out.landmarks, out.purple, out.homeward = bit_count(terrain.landmarks_left) / 3, purple / 10, goal == onward
    out.goal_distance, out.at_goal = min(survey.herd_costs[goal], 90) / 30, survey.herd_costs[goal] <= 8
    out.onward_distance = min(survey.herd_costs[onward], 150) / 50
    out.goal_purple = bit_count(bare_purple(tables, view, goal_area(view, goal))) / 3
    out.purple_covered = survey.purple_covered / 2
    out.matriarch_lag = min(terrain.way[view.matriarch] - survey.way, 120) / 40
    out.unbuilt = bit_count(view.unbuilt) / 10
    route = survey.route
    out.steps, out.builds, out.builds_soon = route.steps / 25, route.builds / 6, route.builds_soon / 2
    out.open_steps, out.rough_soon = min(route.open_steps, 12) / 4, route.rough_soon / 2
    out.turns_spare = max(-2.0, min((turns - route.builds - route.steps / 2 - purple / 3) / 5, 3.0))


@kernel
def _write_lions(tables: Record, view: Record, survey: Record, out: Record) -> None:
    her_area = area_at(tables, view.matriarch)
    nearer = int(lion_nearness(tables, view, 1, her_area) > lion_nearness(tables, view, 0, her_area))
    for rank in range(tables.lions):
        lion = rank ^ nearer
        out.by_matriarch[rank] = lion_nearness(tables, view, lion, her_area) / 8
        out.on_matriarch[rank] = max(0, 2 - tables.area_distance[view.lion_area[lion], her_area]) / 2
        out.by_front[rank] = lion_nearness(tables, view, lion, area_at(tables, survey.front)) / 8
        out.by_goal[rank] = lion_nearness(tables, view, lion, goal_area(view, survey.tour[0])) / 8
        out.by_onward[rank] = lion_nearness(tables, view, lion, goal_area(view, survey.tour[1])) / 8
        out.lions_soon += lion_nearness(tables, view, lion, area_at(tables, survey.route.soon)) / 12
        out.lions_later += lion_nearness(tables, view, lion, area_at(tables, survey.route.later)) / 12
        out.stands[rank] = view.lion_stands[lion]
    out.one_lion = tables.lions == 1
    if tables.lions == 2:
        apart = tables.area_distance[view.lion_area[0], view.lion_area[1]]
        out.lions_apart, out.lions_together = min(apart, 6) / 3, apart == 0
    out.exposed, out.exposed_later = min(survey.exposed, 16) / 5, min(survey.exposed_later, 16) / 5
    out.closing = survey.closing / 8
    for level in range(3):
        out.peril[level] = survey.peril > level
    out.expected_loss, out.expected_catch = out.exposed * out.lion_odds, out.peril[2] * out.lion_odds


@kernel
def _write_offers(shortlist: Record, out: Record) -> None:
    for family in (PLACING, BUILDING, CALLING):
        gain = two_gains = energy = next_energy = purple = merit = 0
        for index in range(shortlist.count):
            if shortlist.family[index] == family:
                facts = shortlist.facts[index]
                gain = max(gain, facts.way_gained)
                two_gains = max(two_gains, facts.way_gained + facts.next_gain)
                energy, next_energy = max(energy, facts.energy), max(next_energy, facts.next_energy)
                purple = max(purple, facts.purple, facts.next_purple >> 2)
                merit = max(merit, facts.next_best)
        out.best_gain[family], out.best_two_gains[family] = min(gain, 30) / 10, min(two_gains, 45) / 15
        out.best_energy[family], out.best_next_energy[family] = energy / 2, next_energy / 2
        out.best_purple[family], out.best_next_merit[family] = purple / 2, min(merit, 40) / 15
    visits = drinks = safe = False
    for index in range(shortlist.count):
        facts = shortlist.facts[index]
        visits |= facts.purple_left == 1
        drinks |= facts.water > 1
        safe |= (shortlist.family[index] == CALLING) & (facts.peril < 3) & (facts.energy_after > 1)
    out.can_visit, out.can_drink, out.call_is_safe = visits, drinks, safe


@kernel
def write_inputs(tables: Record, view: Record, survey: Record, shortlist: Record, thrift: bool, out: Record) -> None:
    """With `thrift`, energy and elephants that are left after a win have a worth, as they do in a campaign."""
    clear_bytes(out, _INPUTS_SIZE)
    out.thrift = thrift
    _write_table(tables, view, survey, out)
    _write_rules(tables, view, out)
    matriarchs, turns = _write_deck(tables, view, out)
    _write_energy(tables, view, matriarchs, out)
    _write_walk(tables, view, survey, turns, out)
    _write_lions(tables, view, survey, out)
    _write_offers(shortlist, out)
