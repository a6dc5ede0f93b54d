"""Make the tables of a SimpleGame's set-up: its first state, and where its cards and dice lie."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tembo_sim.engine.core.errors import SetupError
from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.jit.memory import record_dtype
from tembo_sim.engine.kit.classes.layout import Layout, count_field, hidden_field, record_size, rows_field
from tembo_sim.engine.kit.parts.kinds import Cards, Deck, Dice, Part, Roles, Supply
from tembo_sim.engine.kit.parts.lists import LARGEST
from tembo_sim.engine.kit.parts.places import CARD_OFFSET, PLACE, POOL, TABLES_FIELDS

Lists = list[tuple[str, int]]  # each is a part's name, and one of its rows


def tables_dtype(layout: Layout) -> np.dtype:
    places = max(1, sum(layout.rows(name, layout.seats) for name in layout.names_of(Cards | Dice)))
    cards = max(1, sum(layout.pool_rooms))
    return record_dtype(
        *TABLES_FIELDS,
        ("first_state", layout.front_dtype),  # with the settings, and each deck's cards in rising order
        ("opening_tags", layout.front_dtype),  # in place of each hidden card of a pool that is stacked
        ("place_list", PLACE, (places,)),
        ("pool_list", POOL, (places,)),
        ("cards", "i4", (cards,)),
        ("opening_groups", "i1", (cards,)),
    )


def pools(layout: Layout, players: int) -> Iterator[Lists]:
    """For each deck, or each seat's copy of one, every list that may hold its cards."""
    for name, deck in layout.parts.items():
        if isinstance(deck, Deck):
            holders = (other for other, part in layout.parts.items() if isinstance(part, Cards) and part.deck is deck)
            names = dict.fromkeys([name, *holders])
            lists = [(each, row) for each in names for row in range(layout.rows(each, players))]
            if deck.per_seat:
                yield from ([(each, row) for each, row in lists if row == seat] for seat in range(players))
            else:
                yield lists


def _observers(part: Part, owner: int, players: int, observers: int) -> int:
    seats = part.viewers(owner, players)
    is_public = seats == (1 << players) - 1
    return is_public if observers == 1 else is_public | seats << 1 | (seats > 0) << observers - 1


def _write_first_state(layout: Layout, setup: Setup, first: np.ndarray) -> None:
    for name in layout.settings:
        if abs(getattr(setup.settings, name)) > LARGEST:
            raise SetupError(f"{name} must lie within {LARGEST:,} of zero.", ("settings", name))
        first[name] = getattr(setup.settings, name)
    if layout.tables:
        facts = layout.facts.of(setup.components)
        first["_facts"] = facts.address
        for name, table in facts.tables.items():
            first[rows_field(name)] = len(table)


def _write_pools(layout: Layout, tables: np.ndarray, offsets: dict[str, int]) -> Lists:
    first, lists, cards_before, state_size = tables["first_state"], Lists(), 0, layout.front_dtype.itemsize
    givens = layout.givens(first[0])
    for number, pool in enumerate(pools(layout, givens.players)):
        (deck, seat), cards = pool[0], layout.cards(pool[0][0], givens)
        is_supply, deals_roles = isinstance(layout.parts[deck], Supply), isinstance(layout.parts[pool[-1][0]], Roles)
        if deals_roles and len(cards) < givens.players:
            raise SetupError(f"'{pool[-1][0]}' has {len(cards)} roles, for {givens.players} players.")
        laid = np.bincount(np.array(cards, int)) if is_supply else cards
        np.atleast_2d(first[deck][0])[seat, : len(laid)] = laid
        first[count_field(deck)].reshape(-1)[seat] = len(cards)
        tables["cards"][0, cards_before : cards_before + len(cards)] = cards
        values: dict[str, Any] = {
            "start": len(lists),
            "stop": len(lists) + len(pool),
            "cards": offsets["cards"] + 4 * cards_before,
            "size": len(cards),
            "records": state_size,
            "record_size": record_size(len(cards)),
            "opening_groups": offsets["opening_groups"] + cards_before,
            "checksum": np.sum((np.array(cards, np.int64) + CARD_OFFSET) ** 2),
            "deals_roles": deals_roles,
        }
        for name, value in values.items():
            tables["pool_list"][name][0, number] = value
        lists, cards_before, tables["pool_count"] = lists + pool, cards_before + len(cards), number + 1
        state_size += tables["observers"][0] * record_size(len(cards))
    tables["state_size"] = state_size
    return lists


def make_tables(layout: Layout, setup: Setup) -> np.ndarray:
    """With no pool marked as stacked. Raises SetupError."""
    tables, players = np.zeros(1, tables_dtype(layout)), setup.settings.players
    offsets = {name: field[1] for name, field in (tables.dtype.fields or {}).items()}
    tables["first"], tables["opening"] = offsets["first_state"], offsets["opening_tags"]
    tables["places"], tables["pools"] = offsets["place_list"], offsets["pool_list"]
    tables["front_size"], tables["observers"] = layout.front_dtype.itemsize, layout.observers(players)
    _write_first_state(layout, setup, tables["first_state"])
    lists = _write_pools(layout, tables, offsets)
    tables["dice_start"] = len(lists)
    lists += [(name, row) for name in layout.names_of(Dice) for row in range(layout.rows(name, players))]
    for number, (name, row) in enumerate(lists):
        part, room = layout.parts[name], layout.shapes[name][-1]
        count = layout.offset(count_field(name)) + 4 * row if isinstance(part, Cards) else 0
        where = layout.items_offset(name, row), count, layout.offset(hidden_field(name)) + 4 * row
        observers = _observers(part, row, players, layout.observers(players))
        tables["place_list"][0, number] = (*where, room, observers, getattr(part, "sides", 0), isinstance(part, Supply))
    tables["place_count"] = len(lists)
    return tables
