"""R2: the counters that a rule can read, and whether a rule applies."""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.jit.bits import bit_count
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.rules.herd import area_at, steps_to_herd, terrain_at
from tembo_sim.games.tembo.rules.language import AT_CARD, AT_DRAW, AT_LANDMARK, DREW_SAVANNA, EQUAL, LESS, MORE, NO_TILE
from tembo_sim.games.tembo.rules.state import BEFORE_ACTION, MATRIARCH_CARD, NO_CARD, UNREACHABLE
from tembo_sim.games.tembo.rules.supply import cards_left, elephants_of, holds, placeable, tier_at

ZERO, ENERGY, TOKENS, TURN, ROUND, DECK, CARDS_LEFT, PLAYERS, STANDEES, DIE, OWN_COUNTER = range(11)
RESTED, TIRED, ON_MAP, ELEPHANTS, PLACEABLE, HAND, HOLDS_MATRIARCH, HOLDS_SYMBOL = range(11, 19)
LANDMARKS, LANDMARKS_LEFT, TREES_EATEN, MATRIARCH_ACTIONS, DOUBLES, BUILDS, PLACEMENTS, LOST_TO_LIONS = range(19, 27)
SPACES, TAKEN, HERD, HERD_AREAS, HERD_ON, MATRIARCH_ON, PIECE_LED = range(27, 34)
LIONS_STANDING, LIONS_HERE, LION_DISTANCE, LION_DISTANCE_TO_MATRIARCH, LION_DISTANCE_TO_PIECE = range(34, 39)
SEAT, TEAM_RESTED, STANDEE_STANDS, VISITED, SHOWING, PLAYED_SYMBOL = range(39, 45)
TIME = 1 << TURN | 1 << ROUND
_WHEN_PLAYED = sum(1 << trigger for trigger in range(AT_CARD, AT_LANDMARK + 1))


@kernel
def counter_seat(tables: Tables, counter: int, seat: int) -> int:
    return seat * tables.counters[counter].per_player


@kernel
def _of_game(tables: Tables, state: State, counter: int, subject: int) -> int:
    if counter == OWN_COUNTER:
        return state.counters[subject, counter_seat(tables, subject, state.seat)]
    deck = state.tier if state.tier >= 0 else tier_at(tables, 0)
    turn, cards = state.turns + (state.stage <= BEFORE_ACTION), cards_left(tables, state)
    energy, tokens, rounds, players, die = (
        state.energy + 0,
        state.tokens + 0,
        max(1, state.round),
        tables.players + 0,
        state.die + 0,
    )
    return (0, energy, tokens, turn, rounds, deck, cards, players, bit_count(state.standees + 0), die)[counter]


@kernel
def _of_player(tables: Tables, state: State, counter: int, subject: int) -> int:
    seat, symbols = state.seat, 0
    for index in range(state.hand_count[seat]):
        card = state.hand[seat, index]
        symbols += card < MATRIARCH_CARD and tables.cards[card].symbols & subject != 0
    elephants = state.rested[seat] + 0, state.tired[seat] + 0, state.on_map[seat] + 0, elephants_of(state, seat)
    cards = state.hand_count[seat] + 0, int(holds(state, seat, MATRIARCH_CARD)), symbols
    return (elephants + (placeable(state),) + cards)[counter - RESTED]  # noqa: RUF005 (numba cannot unpack)


@kernel
def _of_history(tables: Tables, state: State, counter: int) -> int:
    if counter <= LANDMARKS_LEFT:
        return bit_count(state.visited + 0) if counter == LANDMARKS else tables.slots - bit_count(state.visited + 0)
    calls, actions = (state.matriarch_actions, state.doubles), (state.builds, state.placements)
    return ((state.trees_eaten,) + calls + actions + (state.lost_to_lions, state.spaces, state.taken))[  # noqa: RUF005
        counter - TREES_EATEN
    ]


@kernel
def _of_herd(tables: Tables, state: State, counter: int, subject: int) -> int:
    """The value of a counter about the herd. For a terrain, `subject` has a bit for each kind that counts."""
    if counter == PIECE_LED:
        return state.pieces_led >> subject & 1
    if counter == HERD_AREAS:
        return bit_count(state.herd_areas)
    count = 0 if counter == HERD else subject >> terrain_at(tables, state, state.matriarch) & 1
    if counter != MATRIARCH_ON:
        for index in range(state.herd_count):
            member = state.herd[index]
            count += member.elephants if counter == HERD else subject >> terrain_at(tables, state, member.cell) & 1
    return count


@kernel
def _of_lions(tables: Tables, state: State, counter: int, subject: int) -> int:
    """`subject` is a piece, or has a bit for each predator that is left out."""
    standing, here, to_herd, to_her, lions, cell = 0, 0, UNREACHABLE, UNREACHABLE, state.lions_in_play, state.matriarch
    if counter == LION_DISTANCE_TO_PIECE:
        lions, cell, counter = lions * (state.pieces_in_play >> subject & 1), state.piece_cell[subject], counter - 1
    else:
        lions &= ~subject
    for lion in range(tables.lions):
        if lions >> lion & 1:
            area = state.lion_area[lion]
            standing, here = standing + state.lion_stands[lion], here + (area == state.here)
            to_herd = min(to_herd, steps_to_herd(tables, state, area))
            to_her = min(to_her, tables.area_distance[area, area_at(tables, cell)])
    return (standing, here, to_herd, to_her)[counter - LIONS_STANDING]


@kernel
def active_tile(state: State, newer: int) -> int:
    """V1: the older (0) or the newer (1) tile."""
    return state.event_stack[state.events_revealed - 2 + newer]


@kernel
def _is_showing(state: State, tile: int) -> bool:
    return state.events_revealed > 0 and (active_tile(state, 0) == tile) | (active_tile(state, 1) == tile)


@kernel
def _of_things(tables: Tables, state: State, counter: int, subject: int) -> int:
    if counter == SEAT:
        return state.seat
    if counter == STANDEE_STANDS:
        return state.standees >> subject & 1
    if counter == SHOWING:
        return int(_is_showing(state, subject))
    if counter == PLAYED_SYMBOL:
        return int(state.card != NO_CARD and tables.cards[state.card].symbols >> subject & 1 != 0)
    count = 0
    for place in range(tables.slots if counter == VISITED else tables.players):
        count += (state.board[place] == subject) & state.visited >> place if counter == VISITED else state.rested[place]
    return count


@kernel
def value_of(tables: Tables, state: State, amount: Record) -> int:
    counter, subject = amount.counter, amount.subject
    if counter == ZERO:
        return amount.plus
    if counter < RESTED:
        value = _of_game(tables, state, counter, subject)
    elif counter < LANDMARKS:
        value = _of_player(tables, state, counter, subject)
    elif counter < HERD:
        value = _of_history(tables, state, counter)
    elif counter < LIONS_STANDING:
        value = _of_herd(tables, state, counter, subject)
    elif counter < SEAT:
        value = _of_lions(tables, state, counter, subject)
    else:
        value = _of_things(tables, state, counter, subject)
    share = value * abs(amount.times) // amount.divisor
    return amount.plus + (share if amount.times > 0 else -share)


@kernel
def is_met(tables: Tables, state: State, condition: Record) -> bool:
    """Each comparison must hold, unless an alternative to it does. Its alternatives come straight after it."""
    met = True
    for index in range(condition.count):
        comparison = condition.comparisons[index]
        if not (met or comparison.is_alternative):
            return False
        left, right = value_of(tables, state, comparison.left), value_of(tables, state, comparison.right)
        holds_now = comparison.holds_if & (LESS if left < right else MORE if left > right else EQUAL) != 0
        met = holds_now or (met and comparison.is_alternative != 0)
    return met


@kernel
def is_about(rule: Record, card: int) -> bool:
    if not rule.is_about_cards:
        return True
    return NO_CARD < card < MATRIARCH_CARD and rule.cards[card >> 6] >> (card & 63) & 1 != 0


@kernel
def waits_in_hand(rule: Record) -> bool:
    """R8: whether a card's rule is one for while it is held, and not for when it is drawn or played."""
    is_for_its_draw = rule.when >> AT_DRAW & rule.subjects >> DREW_SAVANNA & 1
    return not (is_for_its_draw or rule.when & _WHEN_PLAYED)


@kernel
def holds_its_card(state: State, rule: Record) -> bool:
    held = not rule.is_about_cards
    for index in range(state.hand_count[state.seat]):
        held |= is_about(rule, state.hand[state.seat, index])
    return held


@kernel
def applies(tables: Tables, state: State, rule: Record) -> bool:
    """Whether it is for the active player, its tile is showing and its condition is met."""
    if rule.tile != NO_TILE and not _is_showing(state, rule.tile):
        return False
    return rule.seats >> state.seat & 1 != 0 and is_met(tables, state, rule.condition)
