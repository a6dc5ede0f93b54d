"""Weigh the legal moves.

The position's features add up to a *trunk*. With a move's changes added, the same units give the value of the position
after that move. The trunk also sets the biases and the gates of a few units for each move, which give the bot's
preference for it. A move's score is that preference, plus its value times the *trust* that training has put in values.
"""

from tembo_sim.engine.core.records import Moves, Player
from tembo_sim.engine.core.rng import next_fraction
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import Address, address_of, clear_bytes, record_at
from tembo_sim.engine.jit.simd import filled, greater, load, store, total
from tembo_sim.engine.learning.changes import find_changes, pointed_at, read_position
from tembo_sim.engine.learning.features import add_change, add_value
from tembo_sim.engine.learning.records import (
    ARGUMENTS,
    BIAS_ROW,
    BRAIN,
    CHANCE_ROW,
    CHANGES,
    DECISIONS,
    FEATURES,
    HASHES,
    KINDS,
    MOST_CHANGES,
    MOST_FEATURES,
    MOST_LINKS,
    NONE,
    OPTIONS,
    POINTERS,
    READER,
    ROW,
    ROWS,
    SLOTS,
    TRUNK,
    TRUST_ROW,
    VALUE_ROW,
    WHOLES,
    Decision,
    Work,
)


@kernel
def exponential(power: float) -> float:
    """Near enough, and unlike `exp` the same on every CPU."""
    result = max(0.0, 1 + power / 4096)
    for _ in range(12):
        result *= result
    return result


@kernel
def weights_of(work: Work) -> Record:
    return record_at(ROWS, record_at(BRAIN, work.brain).weights)


@kernel
def trust_of(work: Work) -> float:
    return exponential(weights_of(work).at[TRUST_ROW].trunk[0])


@kernel
def _slot_value(work: Work, slot: int) -> float:
    return 0.0 if slot == NONE else work.values[slot]


@kernel
def _sum_trunk(work: Work, decision: Decision) -> None:
    reader, rows, features = record_at(READER, work.reader), weights_of(work).at, record_at(FEATURES, work.features).at
    decision.first_feature = work.features_count
    for number in range(reader.slot_count):
        slot = record_at(SLOTS, reader.slots).at[number]
        if (work.values[number] != 0 or slot.counts_zero) and not slot.is_of_a_move:
            add_value(work, slot, work.values[number], 1.0)
    decision.last_feature, trunk = work.features_count, filled(load(decision.trunk, ()), 0.0)
    for number in range(decision.first_feature, decision.last_feature):
        trunk = trunk + load(rows[features[number].row].trunk, ()) * features[number].weight
    store(decision.trunk, (), trunk)


@kernel
def weigh_position(work: Work, view: Address) -> Record:
    """Begin a decision, with its `value` and its chance to `win`. The moves' biases are left in `halves[0]`."""
    reader, brain, rows = record_at(READER, work.reader), record_at(BRAIN, work.brain), weights_of(work).at
    decision = record_at(DECISIONS, work.decisions).at[work.decisions_count]
    work.feature_limit, work.link_limit = work.features_count + MOST_FEATURES, work.links_count + MOST_LINKS
    read_position(work, view)
    _sum_trunk(work, decision)
    halves, gates = load(rows[BIAS_ROW].trunk, ()), load(rows[BIAS_ROW].branch, ())
    for unit in range(TRUNK):
        if decision.trunk[unit] > 0:
            halves = halves + load(rows[unit].trunk, ()) * decision.trunk[unit]
            gates = gates + load(rows[unit].branch, ()) * decision.trunk[unit]
    store(record_at(ROW, address_of(work.halves)).trunk, (), halves)
    critic = greater(load(work.halves, 1), 0.0)
    store(decision.critic, (), critic)
    store(decision.gates, (), gates)
    decision.seat, decision.score = work.seat, _slot_value(work, reader.score)
    decision.progress = _slot_value(work, reader.progress)
    decision.potential = brain.score_worth * decision.score + brain.progress_worth * decision.progress
    decision.value = decision.potential + total(critic * load(rows[VALUE_ROW].branch, ()))
    decision.win = 1 / (1 + exponential(min(30.0, -total(critic * load(rows[CHANCE_ROW].branch, ())))))
    return decision


@kernel
def _new_change(work: Work, decision: Decision, slot: int, value: float) -> None:
    reader, rows, features = record_at(READER, work.reader), weights_of(work).at, record_at(FEATURES, work.features).at
    change, sums = (
        record_at(CHANGES, work.changes).at[work.changes_count],
        work.sums[work.changes_count - decision.first_change],
    )
    change.first, change.slot, change.value = work.features_count, slot, value
    add_change(work, record_at(SLOTS, reader.slots).at[slot], work.values[slot], value)
    change.last, trunk, branch = (
        work.features_count,
        filled(load(sums.trunk, ()), 0.0),
        filled(load(sums.branch, ()), 0.0),
    )
    for number in range(change.first, change.last):
        row, weight = rows[features[number].row], features[number].weight
        trunk, branch = trunk + load(row.trunk, ()) * weight, branch + load(row.branch, ()) * weight
    store(sums.trunk, (), trunk)
    store(sums.branch, (), branch)
    work.changes_count += 1


@kernel
def _link(work: Work, decision: Decision, slot: int, value: float) -> None:
    """Give the option in hand a change. Many moves make the same one, whose rows are then added up only once."""
    changes, place = record_at(CHANGES, work.changes).at, (slot * 157 + int(value * 61)) & HASHES - 1
    while work.change_at[place]:
        change = changes[decision.first_change + work.change_at[place] - 1]
        if change.slot == slot and change.value == value:
            break
        place = place + 1 & HASHES - 1
    if not work.change_at[place] and work.changes_count - decision.first_change < MOST_CHANGES:
        _new_change(work, decision, slot, value)
        work.change_at[place] = work.changes_count - decision.first_change
    if work.change_at[place] and work.links_count < work.link_limit:
        record_at(WHOLES, work.links).at[work.links_count] = work.change_at[place] - 1
        work.links_count += 1


@kernel
def _link_arguments(work: Work, decision: Decision, move: Move) -> None:
    reader = record_at(READER, work.reader)
    kind, arguments = (
        record_at(KINDS, reader.kinds).at[move & reader.kind_mask],
        record_at(ARGUMENTS, reader.arguments).at,
    )
    _link(work, decision, kind.slot, 1.0)
    for number in range(kind.first_argument, kind.last_argument):
        argument = arguments[number]
        work.values[argument.slot] = (move >> argument.shift & argument.mask) + argument.least
        _link(work, decision, argument.slot, work.values[argument.slot])
    for number in range(kind.first_look, kind.last_look):
        pointer = record_at(POINTERS, reader.pointers).at[number]
        work.values[pointer.out] = pointed_at(work, pointer, work.values[pointer.index])
        _link(work, decision, pointer.out, work.values[pointer.out])


@kernel
def sum_after(work: Work, decision: Decision, option: Record) -> None:
    """Put the trunk of the position after the move in `decision.after`."""
    trunk = load(decision.trunk, ())
    for link in range(option.first, option.last):
        trunk = trunk + load(work.sums[record_at(WHOLES, work.links).at[link]].trunk, ())
    store(decision.after, (), greater(trunk, 0.0))


@kernel
def _weigh_move(work: Work, decision: Decision, view: Address, move: Move, option: Record) -> None:
    reader, brain = record_at(READER, work.reader), record_at(BRAIN, work.brain)
    find_changes(work, view, move)
    option.first, option.progress, score = work.links_count, decision.progress, decision.score
    for number in range(work.kept_count):
        slot = work.kept[number]
        value = work.values[slot] + work.kept_deltas[number]
        option.progress, score = (
            value if slot == reader.progress else option.progress,
            value if slot == reader.score else score,
        )
        _link(work, decision, slot, value)
    _link_arguments(work, decision, move)
    option.last, units = work.links_count, load(work.halves, 0)
    for link in range(option.first, option.last):
        units = units + load(work.sums[record_at(WHOLES, work.links).at[link]].branch, ())
    store(option.units, (), greater(units, 0.0))
    sum_after(work, decision, option)
    option.potential = brain.score_worth * score + brain.progress_worth * option.progress
    option.value = option.potential + total(load(decision.after, ()) * load(weights_of(work).at[VALUE_ROW].trunk, ()))
    option.score = total(load(option.units, ()) * load(decision.gates, ()))


@kernel
def weigh_moves(work: Work, view: Address, moves: Moves) -> Record:
    """Add a decision, with an option and its `score` for each move."""
    decision, options, trust = weigh_position(work, view), record_at(OPTIONS, work.options).at, trust_of(work)
    clear_bytes(work.change_at, 2 * HASHES)
    decision.first_change, decision.first_option = work.changes_count, work.options_count
    for index in range(moves.count):
        option = options[decision.first_option + index]
        _weigh_move(work, decision, view, moves.code[index], option)
        option.score += trust * (option.value - decision.value)
    work.options_count, work.decisions_count = work.options_count + moves.count, work.decisions_count + 1
    decision.last_change, decision.last_option = work.changes_count, work.options_count
    return decision


@kernel
def draw_move(work: Work, decision: Decision, temperature: float, player: Player) -> int:
    """Give each option its `chance`, and return the index of one that is drawn by them."""
    options, best, weight = record_at(OPTIONS, work.options).at, decision.first_option, 0.0
    for number in range(decision.first_option, decision.last_option):
        best = number if options[number].score > options[best].score else best
    for number in range(decision.first_option, decision.last_option):
        options[number].chance = exponential((options[number].score - options[best].score) / temperature)
        weight += options[number].chance
    left, chosen = next_fraction(player), best
    for number in range(decision.first_option, decision.last_option):
        options[number].chance /= weight
        chosen = number if 0 <= left < options[number].chance else chosen
        left -= options[number].chance
    decision.chosen = chosen
    return chosen - decision.first_option
