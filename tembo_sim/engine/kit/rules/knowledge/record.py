"""One observer's knowledge of one deck's cards, and the steps by which it changes."""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.jit.bits import lowest_bit
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import address_of, clear_bytes, copy_bytes, local_record, record_at, record_dtype
from tembo_sim.engine.kit.parts.kinds import MOST_ITEMS
from tembo_sim.engine.kit.parts.places import count_at, find_card, number_at, numbers_at, place_at, sees

MOST_GROUPS = 30
EVERY_GROUP = (1 << MOST_GROUPS) - 1
LOCATED = -1  # the group of a card whose place is known

# A tag above 0 has a bit for each group. One below 0 is ~n, for the known card that comes first at n in the sorted
# deck. Between the two ends of a card's journey, its new place has IN_FLIGHT among its bits, or ~(n + LANDING).
IN_FLIGHT, LANDING = 1 << MOST_GROUPS, 1024

MOST_TAGS = 2 * MOST_ITEMS  # during a move, a card may be put down before it is taken from where it was

_GROUPS = record_dtype(("at", "i1", (MOST_ITEMS,)))

# A record in the state is a number, which is 0 if none is kept and otherwise 1 more than its tags; the tags of the
# hidden lists, one list after another; and the group of each card of the sorted deck. This is one that is open.
KNOWLEDGE = record_dtype(
    *((name, "i8") for name in ("head", "groups", "cards", "size", "length", "observer")),
    ("tags", "i4", (MOST_TAGS,)),
    ("reserved", "i8"),  # the groups that must not be used again yet, although they may be empty
    ("is_lost", "?"),  # the record has been contradicted
    ("has_new_group", "?"),
    ("is_disturbed", "?"),  # a card that is still landing has been moved or shuffled
)


@kernel
def head_of(state: State, pool: Record, observer: int) -> Record:
    return number_at(state, pool.records + observer * pool.record_size)


@kernel
def has_records(state: State, pool: Record) -> bool:
    return state._remembers > 0 and head_of(state, pool, 0).value > 0


@kernel
def start_remembering(tables: Tables, state: State) -> None:
    """Until a state has a record, the room for them is neither cleared nor copied."""
    if not state._remembers:
        clear_bytes(address_of(state) + tables.front_size, tables.state_size - tables.front_size)
        state._remembers = 1


@kernel
def open_record(tables: Tables, state: State, pool: Record, observer: int, known: Record) -> None:
    known.head = address_of(head_of(state, pool, observer))
    known.groups, known.cards = known.head + 4 + 4 * pool.size, address_of(tables) + pool.cards
    known.size, known.observer, known.reserved = pool.size, observer, 0
    known.length = max(0, number_at(known.head, 0).value - 1)
    known.is_lost = known.has_new_group = known.is_disturbed = False
    copy_bytes(known.tags, known.head + 4, 4 * known.length)


@kernel
def close_record(known: Record) -> bool:
    """Store it, unless it is lost."""
    if known.is_lost:
        return False
    number_at(known.head, 0).value = known.length + 1
    copy_bytes(known.head + 4, known.tags, 4 * known.length)
    clear_bytes(known.head + 4 + 4 * known.length, 4 * (known.size - known.length))
    return True


@kernel
def forget(tables: Tables, state: State, pool: Record) -> None:
    """With no records, every unseen card of the pool may be in any hidden place."""
    clear_bytes(address_of(state) + pool.records, tables.observers * pool.record_size)


@kernel
def groups_of(known: Record) -> Record:
    return record_at(_GROUPS, known.groups)


@kernel
def cards_of(known: Record) -> Record:
    return numbers_at(known.cards, 0)


@kernel
def index_of(known: Record, card: int) -> int:
    index = find_card(cards_of(known).at, known.size, card)
    known.is_lost |= index < 0
    return max(0, index)


@kernel
def take_tag(known: Record, where: int) -> int:
    tags = known.tags
    tag = tags[where]
    known.length -= 1
    for later in range(where, known.length):
        tags[later] = tags[later + 1]
    return tag


@kernel
def put_tag(known: Record, where: int, tag: int) -> None:
    tags = known.tags
    for later in range(known.length, where, -1):
        tags[later] = tags[later - 1]
    tags[where] = tag
    known.length += 1


@kernel
def places_for(known: Record, group: int) -> int:
    """How many hidden places may hold a card of the group."""
    tags, count = known.tags, 0
    for where in range(known.length):
        count += max(0, tags[where]) >> group & 1
    return count


@kernel
def _groups_in_use(known: Record) -> int:
    groups, used = groups_of(known).at, 0
    for index in range(known.size):
        used |= 1 << groups[index] - LOCATED
    return used >> -LOCATED


@kernel
def new_group(known: Record) -> int:
    """If none is free the first is shared, which forgets something but is never wrong."""
    free, tags = EVERY_GROUP & ~(_groups_in_use(known) | known.reserved), known.tags
    if free == 0:
        return 0
    group = lowest_bit(free)
    for where in range(known.length):
        if tags[where] > 0:
            tags[where] &= ~(1 << group)
    known.reserved |= 1 << group
    known.has_new_group = True
    return group


@kernel
def _regroup(known: Record, index: int, old: int, new: int) -> None:
    """Move one copy of a card from one group to another."""
    cards, groups = cards_of(known).at, groups_of(known).at
    for copy in range(index, known.size):
        if cards[copy] != cards[index]:
            break
        if groups[copy] == old:
            groups[copy] = new
            return
    known.is_lost = True


@kernel
def join(known: Record, index: int, group: int) -> None:
    """The observer loses sight of a card."""
    _regroup(known, index, LOCATED, group)


@kernel
def reveal(known: Record, index: int, tag: int) -> None:
    """The observer sees a card that came from a place with this tag.

    If several groups have such a card, it counts as the copy that had the fewest places to be in. That copy may in
    truth lie there still, so the others can now be in those places too.
    """
    cards, groups, tags, candidates = cards_of(known).at, groups_of(known).at, known.tags, 0
    for copy in range(index, known.size):
        if cards[copy] != cards[index]:
            break
        if groups[copy] != LOCATED:
            candidates |= tag & 1 << groups[copy]
    if candidates == 0:
        known.is_lost = True
        return
    chosen = lowest_bit(candidates)
    if candidates != 1 << chosen:
        for group in range(chosen + 1, MOST_GROUPS):
            if candidates >> group & 1 and places_for(known, group) < places_for(known, chosen):
                chosen = group
        for where in range(known.length):
            if tags[where] > 0 and tags[where] >> chosen & 1:
                tags[where] |= candidates
    _regroup(known, index, chosen, LOCATED)


@kernel
def mix(known: Record, start: int, stop: int) -> None:
    """Any card of these places may now be in any of them."""
    if stop - start < 2:
        return
    tags, mixed, group = known.tags, 0, LOCATED
    for where in range(start, stop):
        if tags[where] < 0 and ~tags[where] < LANDING:
            group = new_group(known) if group == LOCATED else group
            join(known, ~tags[where], group)
            tags[where] = 1 << group
    for where in range(start, stop):
        mixed |= tags[where] if tags[where] > 0 else IN_FLIGHT
    known.is_disturbed |= mixed >= IN_FLIGHT
    for where in range(start, stop):
        tags[where] = mixed


@kernel
def _deduce_group(known: Record, group: int) -> None:
    cards, groups, tags = cards_of(known).at, groups_of(known).at, known.tags
    members, first, last = 0, 0, known.size - 1
    for index in range(known.size):
        members += groups[index] == group
    if members != places_for(known, group) or members == 0:
        return
    while groups[first] != group:
        first += 1
    while groups[last] != group:
        last -= 1
    are_alike = cards[first] == cards[last]
    tag = ~index_of(known, cards[first]) if are_alike else 1 << group
    for where in range(known.length):
        if max(0, tags[where]) >> group & 1:
            tags[where] = tag
    if are_alike:
        for _ in range(members):
            _regroup(known, first, group, LOCATED)


@kernel
def deduce(known: Record) -> None:
    """A group with as many places as cards fills them. If its cards are all alike, they are known."""
    used = _groups_in_use(known)
    while used:
        _deduce_group(known, lowest_bit(used))
        used &= used - 1


@kernel
def derive_record(tables: Tables, state: State, pool: Record, observer: int) -> bool:
    """Give the observer what everybody knows, and what is in the lists that only it sees. Return whether that fits."""
    known, start = local_record(KNOWLEDGE), 0
    copy_bytes(head_of(state, pool, observer), head_of(state, pool, 0), pool.record_size)
    open_record(tables, state, pool, observer, known)
    for number in range(pool.start, pool.stop):
        place = place_at(tables, number)
        if sees(0, place):
            continue
        if not sees(observer, place):
            start += count_at(state, place)
            continue
        for index in range(count_at(state, place)):
            tag = take_tag(known, start)
            if tag > 0:
                reveal(known, index_of(known, numbers_at(state, place.items).at[index]), tag)
    return close_record(known)
