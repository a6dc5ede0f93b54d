"""Dealing, `observe` and `sample` for every SimpleGame. They are compiled once, and the rules call them by address.

A view is the state with all that is hidden zeroed, and with no other seat's knowledge, so it cannot depend on a secret.
`sample` finds the unseen cards by taking those in view from the whole deck, so a card may never leave the game.
"""

from typing import Any

from tembo_sim.engine.core.errors import RuleError
from tembo_sim.engine.core.records import State, Tables, View
from tembo_sim.engine.core.rng import Key, below, substream
from tembo_sim.engine.core.rules import EVERY_SEAT
from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import address_of, clear_bytes, copy_bytes, local_record, record_dtype
from tembo_sim.engine.jit.simd import count_below
from tembo_sim.engine.kit.parts.journal import JOURNAL
from tembo_sim.engine.kit.parts.kinds import MOST_ITEMS
from tembo_sim.engine.kit.parts.places import (
    NUMBERS,
    ONLY_FLAGGED,
    STATE_HEAD,
    TABLES_HEAD,
    count_at,
    count_seen,
    number_at,
    numbers_at,
    observer_of,
    place_at,
    pool_at,
    sees,
)
from tembo_sim.engine.kit.rules.knowledge.beginning import begin_game
from tembo_sim.engine.kit.rules.knowledge.following import follow_move
from tembo_sim.engine.kit.rules.knowledge.record import (
    KNOWLEDGE,
    derive_record,
    forget,
    has_records,
    head_of,
    open_record,
)
from tembo_sim.engine.kit.rules.knowledge.sampling import deal_to_fit

_RANKS = record_dtype(("at", "i8", (MOST_ITEMS + 7,)))
_LAST_RANK = 2**63 - 1
_DECKS, _DICE = -1, -2  # labels of streams; the rules' own rolls count up from 1


@kernel
def _roll(state: State, place: Record, key: Key) -> None:
    for die in range(place.room):
        numbers_at(state, place.items).at[die] = 1 + below(substream(key, die), place.sides)


@kernel
def _shuffle_by_rank(cards: Any, count: int, key: Key) -> None:
    """Sort on a hash of each card, so that two cards keep their order when a setting adds or drops others."""
    ranks, unshuffled, copy = local_record(_RANKS).at, local_record(NUMBERS).at, 0
    for index in range(count):
        copy = copy + 1 if index > 0 and cards[index] == cards[index - 1] else 0
        ranks[index], unshuffled[index] = substream(substream(key, cards[index]), copy), cards[index]
    for index in range(count, count + 7 & -8):
        ranks[index] = _LAST_RANK
    # Counting the smaller ranks has no branch to mispredict. Two of 64 bits are never equal in practice.
    for index in range(count):
        place = 0
        for start in range(0, count, 8):
            place += count_below(ranks, start, ranks[index])
        cards[place] = unshuffled[index]


@kernel
def _deal_roles(tables: Tables, state: State, pool: Record) -> None:
    deck = place_at(tables, pool.start)
    cards, left = numbers_at(state, deck.items).at, number_at(state, deck.count)
    for number in range(pool.start + 1, pool.stop):
        place = place_at(tables, number)
        left.value -= 1
        number_at(state, place.items).value, cards[left.value] = cards[left.value], 0
        number_at(state, place.count).value = 1


def _shuffle_and_roll(tables: Tables, state: State, key: Key) -> None:
    copy_bytes(state, address_of(tables) + tables.first, tables.front_size)
    state._key = key
    for number in range(tables.pool_count):
        pool = pool_at(tables, number)
        deck, stream = place_at(tables, pool.start), substream(substream(key, _DECKS), number)
        if not deck.is_supply:
            _shuffle_by_rank(numbers_at(state, deck.items).at, pool.size, stream)
        if pool.deals_roles:
            _deal_roles(tables, state, pool)
    for number in range(tables.dice_start, tables.place_count):
        _roll(state, place_at(tables, number), substream(substream(key, _DICE), number - tables.dice_start))


@kernel
def _write_known_cards(tables: Tables, state: State, pool: Record, observer: int, view: View) -> None:
    """A hidden list shows 0 for an unknown card, so a known one that is not negative stands there as 1 more."""
    tags, where = numbers_at(head_of(state, pool, observer), 4).at, 0
    for number in range(pool.start, pool.stop):
        place = place_at(tables, number)
        if not sees(observer, place):
            for index in range(count_at(state, place)):
                if tags[where] < 0:
                    card = numbers_at(tables, pool.cards).at[~tags[where]]
                    numbers_at(view, place.items).at[index] = card + (card >= 0)
                where += 1


@kernel
def flag_hidden(tables: Tables, seat: int, view: View) -> None:
    """Enough for rules that never ask which cards are known, since they cannot read a list that has this flag."""
    observer = observer_of(tables, seat)
    for number in range(tables.place_count):
        place = place_at(tables, number)
        number_at(view, place.hidden).value |= 0 if sees(observer, place) else ONLY_FLAGGED


@kernel
def _observe_parts(tables: Tables, state: State, seat: int, view: View) -> None:
    """All of a view that the rules and the bots can read."""
    observer = observer_of(tables, seat)
    copy_bytes(view, state, tables.front_size)
    view._key = view._draws = 0
    for number in range(tables.place_count):
        place = place_at(tables, number)
        if not sees(observer, place):
            clear_bytes(address_of(view) + place.items, 4 * (place.room if place.sides else count_at(view, place)))
            number_at(view, place.hidden).value = 1 + observer
    if state._remembers > 0:
        for number in range(tables.pool_count):
            if has_records(state, pool_at(tables, number)):
                _write_known_cards(tables, state, pool_at(tables, number), observer, view)


def _observe(tables: Tables, state: State, seat: int, view: View) -> None:
    _observe_parts(tables, state, seat, view)
    if state._remembers <= 0:
        return
    for number in range(tables.pool_count):
        pool = pool_at(tables, number)
        for observer in range(tables.observers):
            record = head_of(view, pool, observer)
            if observer == 0 or observer == observer_of(tables, seat) or seat == EVERY_SEAT:
                copy_bytes(record, head_of(state, pool, observer), pool.record_size)
            else:
                clear_bytes(record, pool.record_size)


@kernel
def _observer_of_view(tables: Tables, view: View, pool: Record) -> int:
    """-1 if no card of the pool is hidden."""
    for number in range(pool.start, pool.stop):
        if number_at(view, place_at(tables, number).hidden).value:
            return number_at(view, place_at(tables, number).hidden).value - 1
    return -1


@kernel
def _deal_evenly(tables: Tables, view: View, pool: Record, observer: int, key: Key, dealt: Any) -> None:
    cards, seen, unseen = numbers_at(tables, pool.cards).at, local_record(NUMBERS).at, local_record(NUMBERS).at
    if not count_seen(tables, view, pool, observer, seen):
        raise RuleError("a hand or pile holds a card that is not in its deck, or too many copies of one")
    found = skip = 0
    for index in range(pool.size):
        skip += seen[index]
        unseen[found] = cards[index]
        found, skip = found + (skip == 0), max(0, skip - 1)
    for left in range(found, 0, -1):
        pick = below(substream(key, left), left)
        dealt[found - left], unseen[pick] = unseen[pick], unseen[left - 1]


@kernel
def _sample_pool(tables: Tables, view: View, pool: Record, observer: int, key: Key, state: State) -> bool:
    """Return whether the cards were dealt to fit a record."""
    dealt, known, fits, where = local_record(NUMBERS).at, local_record(KNOWLEDGE), False, 0
    if has_records(view, pool):
        open_record(tables, view, pool, observer, known)
        fits = deal_to_fit(known, key, dealt)
    if not fits:
        _deal_evenly(tables, view, pool, observer, key, dealt)
    for number in range(pool.start, pool.stop):
        place = place_at(tables, number)
        if not sees(observer, place):
            copy_bytes(address_of(state) + place.items, address_of(dealt) + 4 * where, 4 * count_at(state, place))
            where += count_at(state, place)
    return fits


@kernel
def _derive_missing_records(tables: Tables, state: State, pool: Record) -> bool:
    for observer in range(tables.observers):
        if head_of(state, pool, observer).value == 0 and not derive_record(tables, state, pool, observer):
            return False
    return True


def _renew_records(tables: Tables, state: State, kept: int) -> None:
    """After cards have been exchanged behind this observer's back, tell the others what they now hold."""
    for number in range(tables.pool_count):
        pool = pool_at(tables, number)
        if has_records(state, pool):
            for observer in range(1, tables.observers):
                head_of(state, pool, observer).value *= observer == kept
            if not _derive_missing_records(tables, state, pool):
                forget(tables, state, pool)


def _sample(tables: Tables, view: View, key: Key, state: State) -> None:
    """The other seats know what everybody does, and what they hold."""
    copy_bytes(state, view, tables.state_size if view._remembers > 0 else tables.front_size)
    state._key = key
    for number in range(tables.pool_count):
        pool = pool_at(tables, number)
        observer, stream = _observer_of_view(tables, view, pool), substream(substream(key, _DECKS), number)
        fits = observer < 0 or _sample_pool(tables, view, pool, observer, stream, state)
        if has_records(view, pool) and not (fits and _derive_missing_records(tables, state, pool)):
            forget(tables, state, pool)
    for number in range(tables.place_count):
        place = place_at(tables, number)
        if place.sides and number_at(state, place.hidden).value:
            _roll(state, place, substream(substream(key, _DICE), number))
        number_at(state, place.hidden).value = 0


SHUFFLE_AND_ROLL = Entry(_shuffle_and_roll, None, TABLES_HEAD, STATE_HEAD, int)
OBSERVE_PARTS = Entry(_observe_parts, None, TABLES_HEAD, STATE_HEAD, int, STATE_HEAD)
OBSERVE = Entry(_observe, None, TABLES_HEAD, STATE_HEAD, int, STATE_HEAD)
SAMPLE = Entry(_sample, None, TABLES_HEAD, STATE_HEAD, int, STATE_HEAD)
BEGIN_GAME = Entry(begin_game, int, TABLES_HEAD, STATE_HEAD, JOURNAL)
FOLLOW_MOVE = Entry(follow_move, int, TABLES_HEAD, STATE_HEAD, JOURNAL)
RENEW_RECORDS = Entry(_renew_records, None, TABLES_HEAD, STATE_HEAD, int)
