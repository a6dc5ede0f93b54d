"""What each observer knows when a game begins: how `setup` stacks the decks, and the cards that it has shown."""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import address_of, copy_bytes, local_record
from tembo_sim.engine.kit.parts.journal import ADD, ENTRY, MOST_ENTRIES, SHOW
from tembo_sim.engine.kit.parts.places import (
    NUMBERS,
    count_at,
    count_seen,
    holds_every_card,
    numbers_at,
    place_at,
    pool_at,
    sees,
)
from tembo_sim.engine.kit.rules.knowledge.following import follow_move
from tembo_sim.engine.kit.rules.knowledge.record import (
    KNOWLEDGE,
    close_record,
    deduce,
    derive_record,
    forget,
    open_record,
    reveal,
    start_remembering,
)

_ENTRY_SIZE = ENTRY.itemsize


@kernel
def _write_records(tables: Tables, state: State, pool: Record) -> bool:
    known, seen = local_record(KNOWLEDGE), local_record(NUMBERS).at
    open_record(tables, state, pool, 0, known)
    copy_bytes(known.groups, address_of(tables) + pool.opening_groups, pool.size)
    for number in range(pool.start, pool.stop):
        place = place_at(tables, number)
        if not sees(0, place):
            for index in range(count_at(state, place)):
                known.tags[known.length] = numbers_at(tables, tables.opening + place.items).at[index]
                known.length += 1
    count_seen(tables, state, pool, 0, seen)
    for index in range(pool.size):
        for _ in range(seen[index]):
            reveal(known, index, pool.open_tag)
    deduce(known)
    fits = close_record(known)
    for observer in range(1, tables.observers):
        fits = fits and derive_record(tables, state, pool, observer)
    return fits


@kernel
def _is_still_there(journal: Record, number: int) -> bool:
    shown = journal.entries[number]
    for later in range(number + 1, journal.count):
        entry = journal.entries[later]
        if entry.place == shown.place and entry.action != SHOW and (entry.action != ADD or entry.index <= shown.index):
            return False
    return True


@kernel
def begin_game(tables: Tables, state: State, journal: Record) -> int:
    """The journal is that of `setup`. Return 0 if a card has gone missing or been doubled."""
    if not holds_every_card(tables, state):
        return 0
    for number in range(tables.pool_count):
        pool = pool_at(tables, number)
        if pool.is_stacked:
            start_remembering(tables, state)
            if not _write_records(tables, state, pool):
                forget(tables, state, pool)
    shown = 0
    for number in range(journal.count if journal.count <= MOST_ENTRIES else 0):
        if journal.entries[number].action == SHOW and _is_still_there(journal, number):
            copy_bytes(journal.entries[shown], journal.entries[number], _ENTRY_SIZE if shown < number else 0)
            shown += 1
    journal.count = shown
    return follow_move(tables, state, journal)
