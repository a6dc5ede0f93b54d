"""Deal the hidden cards of a pool at random, in a way that fits an observer's record."""

from typing import Any

from tembo_sim.engine.core.rng import Key, next_below
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import local_record, record_dtype
from tembo_sim.engine.kit.parts.kinds import MOST_ITEMS
from tembo_sim.engine.kit.rules.knowledge.record import LOCATED, MOST_GROUPS, cards_of, groups_of, places_for

_FREE = -1
_DEALER = record_dtype(
    ("rng", "i8"),
    *((name, "i4", (MOST_GROUPS,)) for name in ("cards", "places", "waiting", "frees")),  # by group
    *((name, "i4", (MOST_ITEMS,)) for name in ("holder", "choices")),
)


@kernel
def _list_free_places(known: Record, dealer: Record, group: int) -> int:
    count = 0
    for where in range(known.length):
        if known.tags[where] > 0 and known.tags[where] >> group & 1 and dealer.holder[where] == _FREE:
            dealer.choices[count] = where
            count += 1
    return count


@kernel
def _make_room(known: Record, dealer: Record, group: int) -> bool:
    """Give the group one more place, by a chain of groups of which each gives way to the last: an augmenting path."""
    came_from, visited, waiting = local_record(_DEALER).cards, 1 << group, 1
    dealer.waiting[0], turn, first = group, 0, next_below(dealer, max(1, known.length))
    while turn < waiting:
        seeker = dealer.waiting[turn] + 0
        turn += 1
        for step in range(known.length):
            where = (first + step) % known.length
            holder = dealer.holder[where]
            if known.tags[where] < 0 or known.tags[where] >> seeker & 1 == 0:
                continue
            if holder == _FREE:
                dealer.holder[where] = seeker
                while seeker != group:
                    dealer.holder[dealer.frees[seeker]] = came_from[seeker]
                    seeker = came_from[seeker]
                return True
            if visited >> holder & 1 == 0:
                visited |= 1 << holder
                came_from[holder], dealer.frees[holder], dealer.waiting[waiting] = seeker, where, holder
                waiting += 1
    return False


@kernel
def _narrowest_group(dealer: Record) -> int:
    best = LOCATED
    for group in range(MOST_GROUPS):
        if dealer.cards[group] and (best == LOCATED or dealer.places[group] < dealer.places[best]):
            best = group
    return best


@kernel
def _share_out_places(known: Record, dealer: Record) -> bool:
    """The groups with the fewest places choose first. Where their places nest, every fitting deal is then as likely."""
    group = _narrowest_group(dealer)
    while group != LOCATED:
        left = _list_free_places(known, dealer, group)
        for _ in range(dealer.cards[group]):
            if left > 0:
                pick = next_below(dealer, left)
                left -= 1
                dealer.holder[dealer.choices[pick]], dealer.choices[pick] = group, dealer.choices[left]
            elif not _make_room(known, dealer, group):
                return False
        dealer.cards[group] = 0
        group = _narrowest_group(dealer)
    return True


@kernel
def _fill_places(known: Record, dealer: Record, group: int, dealt: Any) -> None:
    left = 0
    for index in range(known.size):
        if groups_of(known).at[index] == group:
            dealer.choices[left] = cards_of(known).at[index]
            left += 1
    for where in range(known.length):
        if dealer.holder[where] == group:
            pick = next_below(dealer, left)
            left -= 1
            dealt[where], dealer.choices[pick] = dealer.choices[pick], dealer.choices[left]


@kernel
def deal_to_fit(known: Record, key: Key, dealt: Any) -> bool:
    """Write a card for each tag. Return False if no deal fits."""
    dealer, unfilled = local_record(_DEALER), 0
    dealer.rng = key
    for where in range(known.length):
        dealer.holder[where] = _FREE
        if known.tags[where] < 0:
            dealt[where] = cards_of(known).at[~known.tags[where]]
        else:
            unfilled += 1
    for group in range(MOST_GROUPS):
        dealer.cards[group] = dealer.places[group] = 0
    for index in range(known.size):
        if groups_of(known).at[index] != LOCATED:
            dealer.cards[groups_of(known).at[index]] += 1
            unfilled -= 1
    for group in range(MOST_GROUPS):
        if dealer.cards[group]:
            dealer.places[group] = places_for(known, group)
    if unfilled != 0 or not _share_out_places(known, dealer):
        return False
    for group in range(MOST_GROUPS):
        if dealer.places[group]:
            _fill_places(known, dealer, group, dealt)
    return True
