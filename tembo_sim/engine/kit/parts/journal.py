"""What a move has done to the lists of cards. It shows whether a card is lost, and what each seat has seen."""

from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.engine.jit.memory import Address, record_at, record_dtype
from tembo_sim.engine.kit.parts.places import STATE_HEAD

ADD, REMOVE, SHUFFLE, SORT, REVERSE, SHOW = range(6)

# How a card was added or removed. An entry that shows a card has the seat here.
OPENLY = 0  # at a place that all can know
CHOSEN = 1  # at a place, or by a value, that may be a secret
NAMED = 2  # by a value that all know
REPLACED = 4  # by an assignment

MOST_ENTRIES = 4096  # after a move with more, the seats forget all that they have learnt

ENTRY = record_dtype(
    ("place", "i4"),  # at first the offset of the list's items, and then its number
    ("card", "i4"),  # once it is to be followed, where that card first comes in the sorted deck
    ("index", "i2"),
    ("action", "i1"),
    ("how", "i1"),
    ("follows_a_roll", "?"),
    ("ends_a_transfer", "?"),
)
JOURNAL = record_dtype(("count", "i8"), ("seat", "i8"), ("has_arguments", "?"), ("entries", ENTRY, (MOST_ENTRIES,)))


@kernel
def write_entry(state: Address, items: Address, action: int, index: int, card: int, how: int) -> None:
    head = record_at(STATE_HEAD, state)
    if head._journal == 0:  # a view
        return
    journal = record_at(JOURNAL, head._journal)
    if journal.count < MOST_ENTRIES:
        entry = journal.entries[journal.count]
        entry.action, entry.place, entry.card, entry.index, entry.how = action, items - state, card, index, how
        entry.follows_a_roll, entry.ends_a_transfer = head._rolls > 0, False
    journal.count += 1
