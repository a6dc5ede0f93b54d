"""Find how `setup` stacks each deck, by dealing many games and noting where each card can lie.

Everybody knows the rules, so this is public whatever way they are written: with spare piles, lists, rolls or sorting.
"""

from collections import Counter
from collections.abc import Callable

import numpy as np

from tembo_sim.engine.jit.memory import aligned_zeros
from tembo_sim.engine.kit.rules.chance import SHUFFLE_AND_ROLL
from tembo_sim.engine.kit.rules.knowledge.record import LOCATED, MOST_GROUPS

Deal = Callable[[np.void, np.void, int], None]

_FIRST_DEALS, _DEALS_A_BATCH, _MOST_DEALS = 64, 512, 16_384


def _fronts(deal: Deal, tables: np.ndarray, state_dtype: np.dtype, keys: range) -> np.ndarray:
    """For each key, the first state as a row of numbers."""
    state, size = aligned_zeros(1, state_dtype), tables["front_size"][0] // 4
    numbers, rows, records = state.view(np.int32)[:size], np.empty((len(keys), size), np.int32), (tables[0], state[0])
    for row, key in enumerate(keys):
        deal(*records, key)
        rows[row] = numbers
    return rows


def _slots(places: np.ndarray) -> np.ndarray:
    return np.concatenate([place["items"] // 4 + np.arange(place["room"]) for place in places])


def _lists(fronts: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each deal and each slot of these lists: its card, and whether it has one."""
    held = [np.arange(place["room"]) < fronts[:, [place["count"] // 4]] for place in places]
    return fronts[:, _slots(places)], np.concatenate(held, axis=1)


def _only_deals(before: np.ndarray, after: np.ndarray, places: np.ndarray) -> bool:
    """Whether each card comes from the same place of the shuffled deck in every deal."""

    def columns(fronts: np.ndarray) -> Counter[bytes]:
        cards, held = _lists(fronts, places)
        return Counter(cards[:, slot].tobytes() for slot in np.flatnonzero(held.any(axis=0)))

    return not places["is_supply"].any() and columns(before) == columns(after)


class _Survey:
    """Where the first, second and later copies of each card of one pool were found. The last column is the open."""

    def __init__(self, tables: np.ndarray, pool: np.void, hidden: np.ndarray) -> None:
        self._tables, self._pool, self._hidden = tables, pool, hidden
        self._cards = tables.view(np.int32)[pool["cards"] // 4 :][: pool["size"]]
        self._found = np.zeros((pool["size"], hidden["room"].sum() + 1), bool)
        self._lengths = [set[int]() for _ in hidden]

    def add(self, fronts: np.ndarray) -> bool:
        """Return whether these deals showed anything new."""
        cards, held = _lists(fronts, self._hidden)
        used, known, size = np.flatnonzero(held.any(axis=0)), self._found.sum(), len(self._cards)
        firsts = np.where(held[:, used], np.searchsorted(self._cards, cards[:, used]), size).astype(np.int16)
        order = np.argsort(firsts, axis=1, kind="stable")
        firsts, along = np.take_along_axis(firsts, order, axis=1), np.arange(len(used))
        copies = firsts + along - np.maximum.accumulate(np.where(np.diff(firsts, prepend=-1) != 0, along, 0), axis=1)
        self._found[copies[firsts < size], used[order][firsts < size]] = True
        self._found[:, -1] |= np.bincount(copies[firsts < size], minlength=size) < len(fronts)
        for lengths, place in zip(self._lengths, self._hidden, strict=True):
            lengths.update(np.unique(fronts[:, place["count"] // 4]).tolist())
        return bool(self._found.sum() > known)

    def _reach(self) -> np.ndarray:
        """Where each card may be. Copies that overlap are alike, and so are the slots of a list that varies."""
        reach, ends = self._found.copy(), np.cumsum(self._hidden["room"])
        for lengths, end, room in zip(self._lengths, ends, self._hidden["room"], strict=True):
            if len(lengths) > 1:
                reach[:, end - room : end] = reach[:, end - room : end].any(axis=1, keepdims=True)
        lowest, highest = reach.argmax(axis=1), reach.shape[1] - 1 - reach[:, ::-1].argmax(axis=1)
        starts = np.flatnonzero([True, *((np.diff(self._cards) != 0) | (highest[:-1] < lowest[1:]))])
        return np.repeat(np.logical_or.reduceat(reach, starts), np.diff([*starts, len(reach)]), axis=0)

    def write(self) -> None:
        reach, numbers = self._reach(), self._tables.view(np.int32)
        if len(np.unique(reach[reach[:, :-1].any(axis=1), :-1], axis=0)) <= 1:
            return
        tags, groups = np.zeros(reach.shape[1], np.int32), np.full(len(reach), LOCATED, np.int8)
        is_fixed = (reach.sum(axis=1) == 1) & ~reach[:, -1] & (reach.sum(axis=0)[reach.argmax(axis=1)] == 1)
        tags[reach[is_fixed].argmax(axis=1)] = ~np.searchsorted(self._cards, self._cards[is_fixed])
        _, kinds, sizes = np.unique(reach[~is_fixed], axis=0, return_inverse=True, return_counts=True)
        groups[~is_fixed] = np.minimum(np.argsort(np.argsort(-sizes, kind="stable")), MOST_GROUPS - 1)[kinds.ravel()]
        for group in np.unique(groups[~is_fixed]).tolist():
            tags[reach[groups == group].any(axis=0)] |= 1 << group
        numbers[self._tables["opening"][0] // 4 + _slots(self._hidden)] = tags[:-1]
        self._tables.view(np.int8)[self._pool["opening_groups"] :][: len(groups)] = groups
        self._pool["open_tag"], self._pool["is_stacked"] = tags[-1], True


def mark_stacked_pools(tables: np.ndarray, deal: Deal, state_dtype: np.dtype, owners: np.ndarray) -> None:
    """`owners` has the seat of each place, or -1. A seat's places are surveyed together, since they share its cards."""
    before, after = (
        _fronts(each, tables, state_dtype, range(1, _FIRST_DEALS + 1)) for each in (SHUFFLE_AND_ROLL, deal)
    )
    surveys = []
    for pool in tables["pool_list"][0, : tables["pool_count"][0]]:
        numbers = np.arange(pool["start"], pool["stop"])
        places = tables["place_list"][0, numbers[np.argsort(owners[numbers], kind="stable")]]
        hidden = places[places["observers"] & 1 == 0]
        if len(hidden) and pool["size"] and not _only_deals(before, after, places):
            surveys.append(_Survey(tables, pool, hidden))
    dealt = last_news = 0
    while surveys and dealt < min(max(2 * last_news, _DEALS_A_BATCH), _MOST_DEALS):
        fronts = _fronts(deal, tables, state_dtype, range(dealt + 1, dealt + _DEALS_A_BATCH + 1))
        dealt += _DEALS_A_BATCH
        last_news = dealt if sum(survey.add(fronts) for survey in surveys) else last_news
    for survey in surveys:
        survey.write()
