"""The networks' inputs about the seats, the rule numbers, the deck and energy."""

from tembo_sim.engine.core.records import Tables, View
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.bots.features.records import Survey
from tembo_sim.games.tembo.rules.conditions import active_tile
from tembo_sim.games.tembo.rules.grid import COLOUR_COUNT
from tembo_sim.games.tembo.rules.language import (
    ALL_GAIN,
    AT_DOUBLE,
    AT_MATRIARCH,
    CALM,
    CAUGHT_ON_ENTRY,
    CHASE_ON_STANDING,
    GAIN_ENERGY,
    HAND_SIZE,
    LION_TOLL,
    LOSE_ELEPHANT,
    MAX_ENERGY,
    MULTIPLY,
    NO_PAW,
    NO_ROTATE,
    OTHER_GAIN,
    RICH,
    ROUGH_COST,
    SOLO_GAIN,
    STEP_GAIN,
    TAKE_GAIN,
    TAKE_LOSS,
    TIRE,
    TOKEN_ENERGY,
    WAKE,
    WATER_GAIN,
)
from tembo_sim.games.tembo.rules.limits import PUBLISHED_PLAYERS
from tembo_sim.games.tembo.rules.state import ACTING, HIDDEN, MATRIARCH_CARD, OFFERING, PAW, ROTATE, TIERS
from tembo_sim.games.tembo.rules.supply import cards_left, elephants_of, holds, next_seat, tier_at
from tembo_sim.games.tembo.rules.triggers import matriarch_price

_HIDDEN_MATRIARCH = 0.2  # about how often a hidden card is hers


@kernel
def tree_energy(view: View, colour: int) -> int:
    return view.terms[RICH + colour] * (view.standees_in_play >> colour & 1)


@kernel
def _write_seat(tables: Tables, view: View, survey: Survey, seat: int, out: Record) -> float:
    """Returns the longest stride in its hand."""
    longest = footprints = paws = rotates = 0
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
            footprints += tables.cards[card].shape[0].size - 2
            paws += tables.cards[card].symbols & PAW != 0
            rotates += tables.cards[card].symbols & ROTATE != 0
            out.food += (survey.cards[card].tree >> 1) * (survey.cards[card].tree & 1) / 3
            longest = max(longest, survey.cards[card].stride)
    out.footprints, out.paws, out.rotates = footprints / 2, paws / 2, rotates / 2
    return max(0, longest - 4) / 6


@kernel
def write_supply(tables: Tables, view: View, survey: Survey, out: Record) -> None:
    seat = view.seat + 0
    for place in range(tables.players):
        if place < PUBLISHED_PLAYERS:
            out.strides[place] = _write_seat(tables, view, survey, seat, out.seats[place])
            out.held_matriarchs += out.seats[place].matriarch
        else:
            out.held_matriarchs += holds(view, seat, MATRIARCH_CARD)
        out.herd += view.on_map[seat] / 16
        out.team_rested += view.rested[seat] / 16
        out.team += elephants_of(view, seat) / 30
        seat = next_seat(tables, seat)
    out.phase[ACTING if view.phase == OFFERING else view.phase] = 1
    out.players[min(tables.players, PUBLISHED_PLAYERS) - 1] = 1
    out.tokens, out.has_token = min(view.tokens, 10) / 3, view.tokens > 0
    out.may_rotate, out.held_back, out.lifelines = view.may_rotate, view.held_back / 3, min(view.lifelines, 3)


@kernel
def write_rules(tables: Tables, view: View, out: Record) -> None:
    """Each is 0 in the published game."""
    out.water_gain, out.rough_cost = (view.terms[WATER_GAIN] - 3) / 3, view.terms[ROUGH_COST] - 2
    out.no_paw, out.no_rotate = view.terms[NO_PAW], view.terms[NO_ROTATE]
    out.hand_size = view.terms[HAND_SIZE] - (4 if tables.players == 1 else 3)
    team_bonuses = (
        3 * view.terms[ALL_GAIN]
        + view.terms[OTHER_GAIN]
        + view.terms[TAKE_GAIN]
        - view.terms[TAKE_LOSS]
        + view.terms[STEP_GAIN]
    )
    out.bonuses = (view.terms[SOLO_GAIN] - 4) / 2 if tables.players == 1 else (team_bonuses - 16) / 8
    out.gentle_lions, out.safe_entry = not view.terms[CHASE_ON_STANDING], not view.terms[CAUGHT_ON_ENTRY]
    out.lion_toll = view.terms[LION_TOLL] - 1
    out.events = view.uses_events
    if view.events_revealed > 0:  # V1: after the next call, the newer tile fires again and the older one goes
        effect = tables.event_tiles[active_tile(view, 1)].effect.verb
        out.will_wake, out.will_calm, out.will_feed = effect == WAKE, effect == CALM, effect == GAIN_ENERGY
        out.will_tire, out.will_remove = effect == TIRE, effect == LOSE_ELEPHANT
        out.will_lift = tables.event_tiles[active_tile(view, 0)].effect.verb <= MULTIPLY


@kernel
def write_deck(tables: Tables, view: View, out: Record) -> tuple[int, int, int]:
    """Returns the Matriarch cards and the Lion cards to come, and about how many turns the deck will last."""
    matriarchs = lions = 0
    for tier in range(TIERS):
        matriarchs += view.matriarchs_left[tier]
        lions += view.lions_left[tier]
    cards, tier = cards_left(tables, view), tier_at(tables, view.cards_drawn)
    in_tier = tables.tier_end[tier] - view.cards_drawn
    tier_matriarchs, tier_lions = min(view.matriarchs_left[tier], in_tier), view.lions_left[tier]
    turns = cards - lions
    for kind in range(tables.new_kinds):
        for deck in range(TIERS):
            turns -= view.new_cards_left[deck, kind]
    out.cards, out.turns, out.last_turns = min(cards, 90) / 30, min(turns, 75) / 25, max(0, 6 - turns) / 3
    out.matriarchs, out.lions = matriarchs / 5, lions / 5
    out.tier_cards, out.next_tier_near = min(in_tier, 30) / 10, in_tier <= 2
    out.tier_matriarchs, out.tier_lions = tier_matriarchs / 2, tier_lions / 2
    matriarch_odds = tier_matriarchs / max(1, in_tier - tier_lions)
    out.matriarch_odds, out.lion_odds = 3 * matriarch_odds, 3 * tier_lions / max(1, in_tier)
    out.matriarch_due, out.lion_due = tier_matriarchs > 0, tier_lions > 0
    out.double_odds = out.matriarch_odds * out.seats[0].matriarch
    out.next_double_odds = out.matriarch_odds * out.seats[1].matriarch
    return matriarchs, lions, turns


@kernel
def write_energy(tables: Tables, view: View, matriarchs: int, out: Record) -> None:
    energy = view.energy
    call, double = matriarch_price(tables, view, AT_MATRIARCH), matriarch_price(tables, view, AT_DOUBLE)
    means = energy + view.tokens * view.terms[TOKEN_ENERGY]
    out.energy, out.energy_room = energy / 6, max(0, 3 - view.terms[MAX_ENERGY] + energy) / 2
    out.means, out.energy_margin = min(means, 30) / 8, max(-30, min(means - call * matriarchs, 30)) / 8
    out.call_price, out.double_price = call - 2, (double - 5) / 2
    out.call_starves, out.double_starves, out.two_calls_starve = energy <= call, energy <= double, energy <= 2 * call
    out.call_unaffordable, out.double_unaffordable = means <= call, means <= double
    for step in range(6):
        out.energy_at_most[step] = energy <= 1 + step + step // 2
    for colour in range(COLOUR_COUNT):
        out.standing[colour] = tree_energy(view, colour) * (view.standees >> colour & 1) / 2
        out.food += out.standing[colour] / 2
        out.all_food += tree_energy(view, colour) / 2
    out.all_food -= 2.5
