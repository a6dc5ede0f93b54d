"""Bring each observer's knowledge up to date with the journal of a move.

Cards are plain numbers, so the journal cannot say which of the cards that were taken is the one that was put down. A
*transfer* is a run of entries in which as many cards are put down as are taken, and the same ones. If it moves one
card, that keeps its tag. If it moves several, each may be any of them, unless the observer knows them all and can
foresee what the rules do with them.
"""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.core.rules import UNWATCHED
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import local_record, record_dtype
from tembo_sim.engine.kit.parts.journal import ADD, CHOSEN, MOST_ENTRIES, NAMED, REMOVE, REPLACED, REVERSE, SHOW, SORT
from tembo_sim.engine.kit.parts.places import (
    MOST_PLACES,
    NUMBERS,
    card_checksum,
    count_at,
    count_seen,
    find_card,
    holds_every_card,
    numbers_at,
    observers_with,
    place_at,
    pool_at,
    sees,
)
from tembo_sim.engine.kit.rules.knowledge.record import (
    IN_FLIGHT,
    KNOWLEDGE,
    LANDING,
    LOCATED,
    MOST_TAGS,
    close_record,
    deduce,
    forget,
    groups_of,
    has_records,
    head_of,
    join,
    mix,
    new_group,
    open_record,
    put_tag,
    reveal,
    start_remembering,
    take_tag,
)

_MOST_MIXINGS = 64

# One observer's working space. A *mixing* numbers a spell in which a list that it sees has an order that it does not.
_FOLLOWER = record_dtype(
    ("known", KNOWLEDGE),
    *((name, "i8") for name in ("unknown_tag", "unknown", "taken", "arrived", "mixings")),
    *((name, "i8") for name in ("first_landing", "last_landing")),  # the lists in which hidden cards are landing
    *((name, "i2", (MOST_PLACES,)) for name in ("start", "count", "mixing")),  # of each list
    *((name, "i2", (MOST_ENTRIES,)) for name in ("taken_cards", "taken_mixings", "arrived_cards")),
    ("mixing_groups", "i1", (_MOST_MIXINGS,)),
)


@kernel
def _is_in(pool: Record, entry: Record) -> bool:
    return pool.start <= entry.place < pool.stop


@kernel
def _change(entry: Record) -> int:
    return (entry.action == ADD) - (entry.action == REMOVE)


@kernel
def _mark_transfers(tables: Tables, pool: Record, journal: Record) -> tuple[bool, bool, bool]:
    """Whether a hidden list was touched, every card was put down again, and somebody saw where a hidden card went."""
    balance = checksum = saw_source = 0
    seen_by_all = 1
    sees_targets, first, last, is_replacing, is_telling = -1, -1, -1, False, False
    for number in range(journal.count):
        entry = journal.entries[number]
        if not _is_in(pool, entry):
            continue
        if first < 0:
            first, is_replacing, saw_source, sees_targets = number, True, 0, -1
        last, observers = number, place_at(tables, entry.place).observers
        balance, checksum = balance + _change(entry), card_checksum(checksum, entry.card, _change(entry))
        seen_by_all &= observers
        saw_source |= observers if entry.action == REMOVE else 0
        sees_targets &= observers if entry.action == ADD else -1
        is_telling |= entry.action == SHOW or saw_source & ~sees_targets != 0
        is_telling |= entry.action == REMOVE and entry.how & NAMED != 0 and observers & 1 == 0
        is_replacing &= _change(entry) != 0 and entry.how & REPLACED != 0
        is_replacing &= entry.place == journal.entries[first].place
        # A list that is given the cards that it had may be half of a swap of like cards, so the transfer goes on.
        if balance == 0 and checksum == 0 and not is_replacing:
            entry.ends_a_transfer, first = True, -1
    if first >= 0:
        journal.entries[last].ends_a_transfer = True
    return seen_by_all == 0, balance == 0 and checksum == 0, is_telling


@kernel
def _lay_out(tables: Tables, state: State, pool: Record, journal: Record, follower: Record) -> int:
    """Find the length of each list before the move, and where its tags start. Return the number of tags."""
    for number in range(pool.start, pool.stop):
        follower.count[number], follower.mixing[number] = count_at(state, place_at(tables, number)), 0
    for number in range(journal.count):
        if _is_in(pool, journal.entries[number]):
            follower.count[journal.entries[number].place] -= _change(journal.entries[number])
    length = 0
    for number in range(pool.start, pool.stop):
        follower.start[number] = length
        length += 0 if sees(follower.known.observer, place_at(tables, number)) else follower.count[number]
    return length


@kernel
def _write_first_record(tables: Tables, state: State, pool: Record, journal: Record, known: Record) -> None:
    """Until this move, all the cards that the observer could not see were one group."""
    seen = local_record(NUMBERS).at
    count_seen(tables, state, pool, known.observer, seen)
    for number in range(journal.count):
        entry = journal.entries[number]
        if _is_in(pool, entry) and sees(known.observer, place_at(tables, entry.place)) and _change(entry) != 0:
            seen[entry.card] -= _change(entry)
    left = 0
    for index in range(pool.size):
        left += seen[index]
        groups_of(known).at[index], left = LOCATED if left > 0 else 0, max(0, left - 1)
    for where in range(known.length):
        known.tags[where] = 1


@kernel
def _resize(pool: Record, follower: Record, place: int, change: int, is_seen: bool) -> None:
    follower.count[place] += change
    if not is_seen:
        for later in range(place + 1, pool.stop):
            follower.start[later] += change


@kernel
def _mix_list(follower: Record, place: int, is_seen: bool) -> None:
    if not is_seen:
        mix(follower.known, follower.start[place], follower.start[place] + follower.count[place])
    elif follower.mixing[place] == 0:
        follower.mixings = min(follower.mixings + 1, _MOST_MIXINGS - 1)
        follower.mixing[place] = follower.mixings


@kernel
def _knows_whole_list(follower: Record, place: int) -> bool:
    for where in range(follower.start[place], follower.start[place] + follower.count[place]):
        if follower.known.tags[where] > 0:
            return False
    return True


@kernel
def _take_known(follower: Record, index: int, mixing: int) -> None:
    follower.taken_cards[follower.taken], follower.taken_mixings[follower.taken] = index, mixing
    follower.taken += 1


@kernel
def _take_unknown(follower: Record, tag: int) -> None:
    tag = tag if tag > 0 else IN_FLIGHT
    follower.known.is_disturbed |= tag >= IN_FLIGHT
    follower.known.reserved |= tag
    follower.unknown_tag, follower.unknown = follower.unknown_tag | tag, follower.unknown + 1


@kernel
def _arrive(follower: Record, index: int) -> None:
    follower.arrived_cards[follower.arrived] = index
    follower.arrived += 1


@kernel
def _show(follower: Record, where: int, index: int) -> None:
    tags = follower.known.tags
    if 0 < tags[where] < IN_FLIGHT:
        reveal(follower.known, index, tags[where])
    elif tags[where] != ~index:
        _take_unknown(follower, tags[where])
        _arrive(follower, index)
    tags[where] = ~index


@kernel
def _remove(follower: Record, entry: Record, is_seen: bool, is_foreseen: bool) -> None:
    known, index, place = follower.known, entry.card + 0, entry.place
    if entry.how & CHOSEN and not (is_foreseen and (is_seen or _knows_whole_list(follower, place))):
        _mix_list(follower, place, is_seen)
    if is_seen:
        _take_known(follower, index, follower.mixing[place])
        follower.mixing[place] *= follower.count[place] > 1
        return
    if entry.how & NAMED and known.tags[follower.start[place] + entry.index] < IN_FLIGHT:
        _show(follower, follower.start[place] + entry.index, index)
    tag = take_tag(known, follower.start[place] + entry.index)
    if tag < 0 and ~tag < LANDING:
        _take_known(follower, index, 0)
    else:
        _take_unknown(follower, tag)


@kernel
def _account_for(follower: Record, index: int) -> None:
    """A card that arrives in the open is a known card that was taken, if it can be, or else an unknown one."""
    for number in range(follower.taken):
        if follower.taken_cards[number] == index:
            follower.taken -= 1
            follower.taken_cards[number] = follower.taken_cards[follower.taken]
            follower.taken_mixings[number] = follower.taken_mixings[follower.taken]
            return
    reveal(follower.known, index, follower.unknown_tag)
    follower.unknown -= 1


@kernel
def _lose_sight(follower: Record) -> int:
    """Put the known cards that were taken into groups, and return the bits of those."""
    tag = 0
    follower.mixing_groups[0] = LOCATED  # cards of no mixing share a group only within this transfer
    for number in range(follower.taken):
        mixing = follower.taken_mixings[number]
        if follower.mixing_groups[mixing] == LOCATED:
            follower.mixing_groups[mixing] = new_group(follower.known)
        join(follower.known, follower.taken_cards[number], follower.mixing_groups[mixing])
        tag |= 1 << follower.mixing_groups[mixing]
    return tag


@kernel
def _begin_transfer(follower: Record) -> None:
    follower.unknown_tag = follower.unknown = follower.taken = follower.arrived = 0
    follower.first_landing, follower.last_landing, follower.known.is_disturbed = MOST_PLACES, -1, False


@kernel
def _end_transfer(follower: Record, is_foreseen: bool) -> None:
    known, tags = follower.known, follower.known.tags
    for number in range(follower.arrived):
        _account_for(follower, follower.arrived_cards[number])
    if follower.last_landing >= 0:
        has_unknown = follower.unknown > 0 or known.is_disturbed
        is_exact = not has_unknown and (is_foreseen or follower.taken == 1)
        for number in range(follower.taken):
            is_exact &= follower.taken_mixings[number] == 0
        tag = 0 if is_exact else _lose_sight(follower) | (follower.unknown_tag & ~IN_FLIGHT) * has_unknown
        last = follower.last_landing
        for where in range(follower.start[follower.first_landing], follower.start[last] + follower.count[last]):
            if tags[where] >= IN_FLIGHT:
                tags[where] = tags[where] & ~IN_FLIGHT | tag
            elif ~tags[where] >= LANDING:
                tags[where] = tags[where] + LANDING if is_exact else tag
    _begin_transfer(follower)


@kernel
def _reverse(follower: Record, place: int) -> None:
    tags, low = follower.known.tags, follower.start[place]
    high = low + follower.count[place] - 1
    for step in range(follower.count[place] // 2):
        tags[low + step], tags[high - step] = tags[high - step], tags[low + step]


@kernel
def _follow_entry(tables: Tables, pool: Record, follower: Record, entry: Record, is_foreseen: bool) -> None:
    known, place = follower.known, entry.place
    is_seen = sees(known.observer, place_at(tables, place))
    if entry.action == REMOVE:
        _remove(follower, entry, is_seen, is_foreseen)
        _resize(pool, follower, place, -1, is_seen)
    elif entry.action == ADD:
        if is_seen:
            _arrive(follower, entry.card)
        elif known.length == MOST_TAGS:
            known.is_lost = True
        else:
            put_tag(known, follower.start[place] + entry.index, ~(entry.card + LANDING))
            follower.first_landing = min(follower.first_landing, place)
            follower.last_landing = max(follower.last_landing, place)
        _resize(pool, follower, place, 1, is_seen)
        if entry.how & CHOSEN and not is_foreseen and not known.is_lost:
            _mix_list(follower, place, is_seen)
    elif entry.action == SHOW:
        if not is_seen and observers_with(tables, entry.how) >> known.observer & 1:
            _show(follower, follower.start[place] + entry.index, entry.card)
    elif entry.action == REVERSE:
        if not is_seen:
            _reverse(follower, place)
    elif not (entry.action == SORT and is_seen):
        _mix_list(follower, place, is_seen)


@kernel
def _follow(tables: Tables, state: State, pool: Record, journal: Record, observer: int, is_first: bool) -> bool:
    """Whether the observer's record could be kept."""
    follower = local_record(_FOLLOWER)
    known = follower.known
    open_record(tables, state, pool, observer, known)
    length = _lay_out(tables, state, pool, journal, follower)
    if is_first and length <= pool.size:
        known.length = length
        _write_first_record(tables, state, pool, journal, known)
    known.is_lost = length != known.length
    _begin_transfer(follower)
    follower.mixings = 0
    for mixing in range(_MOST_MIXINGS):
        follower.mixing_groups[mixing] = LOCATED
    knows_arguments = not journal.has_arguments or observers_with(tables, journal.seat) >> observer & 1 == 1
    for number in range(journal.count):
        entry = journal.entries[number]
        if _is_in(pool, entry) and not known.is_lost:
            is_foreseen = knows_arguments and not entry.follows_a_roll
            _follow_entry(tables, pool, follower, entry, is_foreseen)
            if entry.ends_a_transfer:
                _end_transfer(follower, is_foreseen)
    if known.has_new_group and not known.is_lost:
        deduce(known)
    return close_record(known)


@kernel
def _find_places(tables: Tables, journal: Record) -> None:
    for number in range(journal.count):
        entry, place = journal.entries[number], 0
        while place_at(tables, place).items != entry.place:
            place += 1
        entry.place = place


@kernel
def _find_cards(tables: Tables, pool: Record, journal: Record) -> bool:
    """Whether all are cards. The rules may put another number in a list, if they take it out again."""
    for number in range(journal.count):
        entry = journal.entries[number]
        if _is_in(pool, entry) and (_change(entry) != 0 or entry.action == SHOW):
            entry.card = find_card(numbers_at(tables, pool.cards).at, pool.size, entry.card)
            if entry.card < 0:
                return False
    return True


@kernel
def _follow_pool(tables: Tables, state: State, pool: Record, journal: Record) -> None:
    start_remembering(tables, state)
    is_first, are_cards = head_of(state, pool, 0).value == 0, _find_cards(tables, pool, journal)
    for observer in range(tables.observers):
        if not are_cards or not _follow(tables, state, pool, journal, observer, is_first):
            forget(tables, state, pool)
            return


@kernel
def follow_move(tables: Tables, state: State, journal: Record) -> int:
    """Return 0, and change nothing, if a card has gone missing or been doubled."""
    if journal.count > MOST_ENTRIES:
        if not holds_every_card(tables, state):
            return 0
        state._remembers = min(0, state._remembers)
        return 1
    _find_places(tables, journal)
    needs_records = local_record(NUMBERS).at
    for number in range(tables.pool_count):
        pool = pool_at(tables, number)
        is_touched, is_balanced, is_telling = _mark_transfers(tables, pool, journal)
        if not is_balanced:
            return 0
        needs_records[number] = is_telling or (is_touched and has_records(state, pool))
    for number in range(tables.pool_count):
        if needs_records[number] and state._remembers != UNWATCHED:
            _follow_pool(tables, state, pool_at(tables, number), journal)
    return 1
