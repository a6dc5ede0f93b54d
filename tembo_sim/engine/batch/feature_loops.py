"""Compiled code that works out any game's features, for one decision or for many."""

from tembo_sim.engine.core.records import FeatureRow
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import Address, call_int, call_void, clear_bytes, copy_bytes, record_at, record_dtype

# A game's feature kernels bound to its tables. Where the game gives no kernel, the address is 0.
BOUND_FEATURES = record_dtype(
    *((name, "i8") for name in ("tables", "tags", "prepare", "describe_move", "describe_position")),
    *((name, "i8") for name in ("move_size", "position_size")),
)

_MOVE_ROW = record_dtype(("code", "i4"), ("value", "f4", (2**10,)))
_CODES = record_dtype(("at", "i4", (2**28,)))
_NUMBERS = record_dtype(("at", "i8", (2**27,)))


@kernel
def _describe_by_tags(features: Record, view: Address, move: Move, row: FeatureRow) -> None:
    tags = call_int(features.tags, (features.tables, view, move))
    for bit in range(features.move_size // 4 - 1):
        row.value[bit] = (tags >> bit) & 1


@kernel
def describe_moves(
    features: Record, view: Address, codes: Address, count: int, rows: Address, workspace: Address
) -> None:
    clear_bytes(rows, count * features.move_size)
    if features.prepare != 0:
        call_void(features.prepare, (features.tables, view, workspace))
    for index in range(count):
        row = record_at(_MOVE_ROW, rows + index * features.move_size)
        row.code = record_at(_CODES, codes).at[index]
        if features.describe_move == 0:
            _describe_by_tags(features, view, row.code, row)
        elif features.prepare == 0:
            call_void(features.describe_move, (features.tables, view, row.code, row))
        else:
            call_void(features.describe_move, (features.tables, view, row.code, row, workspace))


@kernel
def describe_position(features: Record, view: Address, seat: int, row: Address) -> None:
    if features.describe_position == 0:
        copy_bytes(row, view, features.position_size)
    else:
        clear_bytes(row, features.position_size)
        call_void(features.describe_position, (features.tables, view, seat, row))


@kernel
def _describe_every_move(
    features: Record, games: int, views: Address, stride: int, counts: Address, codes: Address, rows: Address, work: int
) -> None:
    start = 0
    for game in range(games):
        count = record_at(_NUMBERS, counts).at[game]
        if count > 0:
            first_row = rows + start * features.move_size
            describe_moves(features, views + game * stride, codes + 4 * start, count, first_row, work)
        start += count


@kernel
def _describe_every_position(
    features: Record, games: int, views: Address, stride: int, seats: Address, rows: Address
) -> None:
    for game in range(games):
        seat = record_at(_NUMBERS, seats).at[game]
        if seat >= 0:
            describe_position(features, views + game * stride, seat, rows + game * features.position_size)


DESCRIBE_EVERY_MOVE = Entry(_describe_every_move, None, BOUND_FEATURES, int, int, int, int, int, int, int)
DESCRIBE_EVERY_POSITION = Entry(_describe_every_position, None, BOUND_FEATURES, int, int, int, int, int)
