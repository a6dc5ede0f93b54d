"""Read a position into slots, and find which of them a move changes."""

from tembo_sim.engine.core.records import BoundRules
from tembo_sim.engine.core.rng import substream
from tembo_sim.engine.core.rules import (
    BOUND_RULES,
    GAME_OVER,
    UNWATCHED,
    Move,
    apply_move,
    observe_state,
    sample_state,
    seat_to_move,
)
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import (
    INT32,
    Address,
    call_void,
    clear_bytes,
    copy_bytes,
    record_at,
    record_dtype,
    same_bytes,
)
from tembo_sim.engine.learning.records import (
    BRAIN,
    BYTE,
    CARDS,
    FIELDS,
    FRACTION_4,
    NONE,
    POINTERS,
    READER,
    SAMPLES,
    SLOTS,
    WHOLE_1,
    WHOLE_2,
    WHOLE_4,
    WHOLE_8,
    WHOLES,
    Work,
)
from tembo_sim.engine.search.rollouts import worth_to

_I1, _I2, _I8, _U1, _F4, _F8 = (record_dtype(("value", kind)) for kind in ("i1", "i2", "i8", "u1", "f4", "f8"))


@kernel
def _number(where: Address, kind: int) -> float:
    if kind == WHOLE_4:
        return float(record_at(INT32, where).value)
    if kind == FRACTION_4:
        return float(record_at(_F4, where).value)
    if kind == WHOLE_1:
        return float(record_at(_I1, where).value)
    if kind == BYTE:
        return float(record_at(_U1, where).value)
    if kind == WHOLE_2:
        return float(record_at(_I2, where).value)
    return float(record_at(_I8, where).value) if kind == WHOLE_8 else record_at(_F8, where).value


@kernel
def _add(work: Work, slot: int, amount: float) -> None:
    if not work.is_touched[slot]:
        work.is_touched[slot], work.touched[work.touched_count] = True, slot
        work.touched_count += 1
    work.deltas[slot] += amount


@kernel
def _clear_deltas(work: Work) -> None:
    for number in range(work.touched_count):
        work.deltas[work.touched[number]], work.is_touched[work.touched[number]] = 0, False
    work.touched_count = 0


@kernel
def _tally(work: Work, field: Record, record: Address, start: int, sign: float) -> None:
    cards = record_at(WHOLES, record + field.offset).at
    for index in range(start, record_at(INT32, record + field.count).value):
        place = cards[index] - field.lowest
        _add(work, field.slot + (place if 0 <= place < field.length else place % field.length), sign)


@kernel
def _slot_of(field: Record, record: Address, index: int) -> int:
    if field.keys == NONE:
        return field.slot + index
    return field.slot + (record_at(WHOLES, record + field.keys).at[index] - field.lowest) % field.length


@kernel
def _add_fields(work: Work, reader: Record, start: int, stop: int, record: Address) -> None:
    for number in range(start, stop):
        field = record_at(FIELDS, reader.fields).at[number]
        if field.type == CARDS:
            _tally(work, field, record, 0, 1.0)
            continue
        for index in range(field.length):
            value = _number(record + field.offset + index * field.size, field.type)
            if value != 0 and value == value:
                _add(work, _slot_of(field, record, index), value)


@kernel
def _add_differences(work: Work, reader: Record, before: Address, after: Address) -> None:
    for number in range(reader.state_fields):
        field = record_at(FIELDS, reader.fields).at[number]
        if field.type == CARDS:
            old, new = record_at(INT32, before + field.count).value, record_at(INT32, after + field.count).value
            is_alike = same_bytes(before + field.offset, after + field.offset, 4 * min(old, new))
            if old != new or not is_alike:
                _tally(work, field, before, min(old, new) if is_alike else 0, -1.0)
                _tally(work, field, after, min(old, new) if is_alike else 0, 1.0)
        elif field.length == 1 or not same_bytes(
            before + field.offset, after + field.offset, field.size * field.length
        ):
            for index in range(field.length):
                where = field.offset + index * field.size
                change = _number(after + where, field.type) - _number(before + where, field.type)
                if change != 0 and change == change:
                    _add(work, _slot_of(field, after, index), change)


@kernel
def _add_extras(work: Work, reader: Record, rules: BoundRules, position: Address) -> None:
    clear_bytes(work.extras, reader.extras_size)
    call_void(reader.describe, (rules.tables, position, work.seat, work.extras))
    _add_fields(work, reader, reader.state_fields, reader.extra_fields, work.extras)


@kernel
def _world(work: Work, rules: BoundRules, view: Address, number: int) -> Address:
    """A sample of the view, which is drawn when it is first needed."""
    world = work.world_0 + number * work.world_stride
    if number == work.worlds:
        sample_state(rules, view, substream(work.key, number), world)
        work.worlds += 1
    return world


@kernel
def pointed_at(work: Work, pointer: Record, index: float) -> float:
    place = int(index) - pointer.lowest
    if not 0 <= place < pointer.length:
        return 0.0
    return work.values[pointer.target + place] + work.deltas[pointer.target + place]


@kernel
def _follow_pointers(work: Work, reader: Record) -> None:
    for number in range(reader.pointer_count):
        pointer = record_at(POINTERS, reader.pointers).at[number]
        value = pointed_at(work, pointer, work.values[pointer.index] + work.deltas[pointer.index])
        if value != work.values[pointer.out]:
            _add(work, pointer.out, value - work.values[pointer.out])


@kernel
def read_position(work: Work, view: Address) -> None:
    reader, rules = record_at(READER, work.reader), record_at(BOUND_RULES, work.rules)
    clear_bytes(work.deltas, 4 * reader.slot_count)
    clear_bytes(work.is_touched, reader.slot_count)
    work.touched_count = work.worlds = 0
    for slot in range(reader.slot_count):
        work.values[slot] = record_at(SLOTS, reader.slots).at[slot].constant
    _add_fields(work, reader, 0, reader.state_fields, view if reader.needs_view else _world(work, rules, view, 0))
    if reader.describe:
        _add_extras(work, reader, rules, view)
    _follow_pointers(work, reader)
    for number in range(work.touched_count):
        work.values[work.touched[number]] += work.deltas[work.touched[number]]
    _clear_deltas(work)
    if reader.prepare_moves:
        call_void(reader.prepare_moves, (rules.tables, view, work.move_workspace))


@kernel
def _try_in_world(work: Work, view: Address, move: Move, number: int) -> None:
    reader, rules = record_at(READER, work.reader), record_at(BOUND_RULES, work.rules)
    before, after = _world(work, rules, view, number), work.trial
    copy_bytes(after, before, reader.copy_size)
    if rules.watch_offset:  # nobody plays on from a trial
        record_at(INT32, after + rules.watch_offset).value = UNWATCHED
    apply_move(rules, after, move)
    work.trials += 1
    seat = seat_to_move(rules, after)
    if seat == GAME_OVER:
        result = worth_to(reader.goal, rules, after, work.row, work.seat)
        _add(work, reader.ends, 1.0)
        _add(work, reader.result, result if result == result else 0.0)
    elif seat != work.seat:
        _add(work, reader.next_seat, float((seat - work.seat) % rules.seats))
    if reader.needs_view:
        observe_state(rules, after, work.seat, work.seen)
        before, after = view, work.seen
    _add_differences(work, reader, before, after)
    if reader.describe and seat != GAME_OVER:
        _add_extras(work, reader, rules, after)
        for field_number in range(reader.state_fields, reader.extra_fields):
            field = record_at(FIELDS, reader.fields).at[field_number]
            for slot in range(field.slot, field.slot + field.length):
                _add(work, slot, -work.values[slot])


@kernel
def _keep_deltas(work: Work) -> None:
    work.kept_count = 0
    for number in range(work.touched_count):
        slot = work.touched[number]
        if work.deltas[slot] != 0:
            work.kept[work.kept_count], work.kept_deltas[work.kept_count] = slot, work.deltas[slot]
            work.kept_count += 1
    _clear_deltas(work)


@kernel
def _keep_what_agrees(work: Work) -> bool:
    """Return whether all of it did."""
    kept, changed = 0, 0
    for number in range(work.touched_count):
        changed += work.deltas[work.touched[number]] != 0
    for number in range(work.kept_count):
        if work.deltas[work.kept[number]] == work.kept_deltas[number]:
            work.kept[kept], work.kept_deltas[kept] = work.kept[number], work.kept_deltas[number]
            kept += 1
    agrees, work.kept_count = kept == work.kept_count == changed, kept
    _clear_deltas(work)
    return agrees


@kernel
def find_changes(work: Work, view: Address, move: Move) -> None:
    """Fill `kept` and `kept_deltas` with what the move is sure to change, and with the move's own features."""
    reader, rules = record_at(READER, work.reader), record_at(BOUND_RULES, work.rules)
    kind = move & reader.kind_mask
    _try_in_world(work, view, move, 0)
    _keep_deltas(work)
    if work.doubts or not record_at(BRAIN, work.brain).is_certain[kind]:
        for number in range(1, SAMPLES):
            _try_in_world(work, view, move, number)
            work.disagreements[kind] += not _keep_what_agrees(work)
        work.tries[kind] += 1
    if reader.pointer_count or reader.describe_move:
        for number in range(work.kept_count):
            _add(work, work.kept[number], work.kept_deltas[number])
        _follow_pointers(work, reader)
        if reader.describe_move:
            clear_bytes(work.move_row, reader.move_size)
            call_void(reader.describe_move, (rules.tables, view, move, work.move_row, work.move_workspace))
            _add_fields(work, reader, reader.extra_fields, reader.move_fields, work.move_row)
        _keep_deltas(work)
