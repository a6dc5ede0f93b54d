"""Positions of a SimpleGame that differ from a real one in a single secret of the player to move.

Unlike samples, they keep the order of the decks and the rolls to come, so a move has the same luck in them.
"""

import random
from collections.abc import Iterable, Iterator
from itertools import repeat

import numpy as np

from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.kit.classes.layout import Layout, count_field
from tembo_sim.engine.kit.parts.kinds import Dice
from tembo_sim.engine.kit.rules.chance import RENEW_RECORDS
from tembo_sim.engine.kit.rules.game_tables import pools

_MOST_TWINS = 600

_Place = tuple[str, int, int]  # a part, a row of it, and an index in that row


def _row(position: Position, name: str, row: int) -> np.ndarray:
    return np.atleast_2d(position.state[name][0])[row]


def _observer(position: Position, seat: int) -> int:
    return min(1 + seat, position.match.tables["observers"][0] - 1)


def _tags(position: Position, pool: int, seat: int) -> Iterable[int]:
    """Of each place that the seat cannot see. Two cards can be mistaken if their tags share a group."""
    where = position.match.tables["pool_list"][0, pool]
    record = position.state.view(np.int32)[(where["records"] + _observer(position, seat) * where["record_size"]) // 4 :]
    has_record = position.state["_remembers"][0] > 0 and record[0] > 0
    return np.maximum(record[1 : record[0]], 0).tolist() if has_record else repeat(1)


def _changes(layout: Layout, position: Position, seat: int) -> Iterator[dict[_Place, int]]:
    """Each card that only the mover sees, exchanged with one that the seat could take it for; each such die, turned."""
    players, mover = position.match.seats, position.seat

    def sees(viewer: int, name: str, row: int) -> bool:
        return bool(layout.parts[name].viewers(row, players) >> viewer & 1)

    for number, pool in enumerate(pools(layout, players)):
        unseen = {
            (name, row, index): int(_row(position, name, row)[index])
            for name, row in pool
            if not sees(seat, name, row)
            for index in range(position.state[count_field(name)].reshape(-1)[row])
        }
        tags = dict(zip(unseen, _tags(position, number, seat), strict=False))
        for own, card in ((place, card) for place, card in unseen.items() if sees(mover, *place[:2])):
            alike = ((place, other) for place, other in unseen.items() if tags[place] & tags[own])
            yield from ({own: other, place: card} for place, other in alike if other != card)
    for name, dice in ((name, part) for name, part in layout.parts.items() if isinstance(part, Dice)):
        for row in range(layout.rows(name, players)):
            if sees(mover, name, row) and not sees(seat, name, row):
                faces = range(1, dice.sides + 1)
                yield from ({(name, row, die): face} for die in range(dice.shape[0]) for face in faces)


def near_twins(layout: Layout, position: Position, seat: int) -> Iterator[Position]:
    """This seat cannot tell any of them from the position."""
    changes = list(_changes(layout, position, seat))
    for change in random.Random(0).sample(changes, min(len(changes), _MOST_TWINS)):
        twin = position.copy()
        for (name, row, index), value in change.items():
            _row(twin, name, row)[index] = value
        if twin.state["_remembers"][0] > 0:
            RENEW_RECORDS(twin.match.tables[0], twin.state[0], _observer(twin, seat))
        yield twin
