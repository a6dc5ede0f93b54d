"""Add up the way in which each row of weights should move, from the decisions of a training game.

Each seat, or a team as one, learns from its own run of decisions. The critic and the values of moves learn a
lambda-return, and the actor follows the policy gradient.
"""

import math

from tembo_sim.engine.core.rng import next_fraction
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import address_of, record_at
from tembo_sim.engine.jit.simd import Vector, filled, load, store, total, where_less
from tembo_sim.engine.learning.advantages import look_back, pull_on_score
from tembo_sim.engine.learning.network import trust_of, weights_of
from tembo_sim.engine.learning.records import (
    BIAS_ROW,
    CHANCE_ROW,
    CHANGES,
    DECISIONS,
    FEATURES,
    OPTIONS,
    ROW,
    ROWS,
    TRUNK,
    TRUST_ROW,
    VALUE_ROW,
    WHOLES,
    Decision,
    Work,
)
from tembo_sim.engine.learning.shard import Shard

_SLIGHT = 0.02  # a smaller pull on a move's score is rounded at random, which saves most of the work and adds no bias
_MOST_ADVANTAGE = 6.0  # in standard deviations


@kernel
def _gradient(shard: Shard, row: int) -> Record:
    shard.is_touched[row] = True
    return record_at(ROWS, shard.gradients).at[row]


@kernel
def _push_trunk(shard: Shard, work: Work, first: int, last: int, slope: Vector) -> None:
    for number in range(first, last):
        feature = record_at(FEATURES, work.features).at[number]
        row = _gradient(shard, feature.row)
        store(row.trunk, (), load(row.trunk, ()) + slope * feature.weight)


@kernel
def _teach_value_of_move(shard: Shard, work: Work, decision: Decision, error: float) -> None:
    """Leave the trunk's share of the slope in `shard.back`."""
    option, after = record_at(OPTIONS, work.options).at[decision.chosen], load(decision.after, ())
    head = _gradient(shard, VALUE_ROW)
    store(head.trunk, (), load(head.trunk, ()) + after * error)
    slope = where_less(filled(after, 0.0), after, load(weights_of(work).at[VALUE_ROW].trunk, ()) * error, 0.0)
    for link in range(option.first, option.last):
        change = record_at(CHANGES, work.changes).at[decision.first_change + record_at(WHOLES, work.links).at[link]]
        _push_trunk(shard, work, change.first, change.last, slope)
    store(shard.back, (), slope)


@kernel
def _find_pulls(shard: Shard, work: Work, decision: Decision, advantage: float, mean_value: float) -> None:
    """Give each option the `pull` on its score.

    An entropy bonus fades as a move's chance does, and self-play then settles on a few lines of play. So there is also
    a pull towards even chances, which does not fade.
    """
    options, even = record_at(OPTIONS, work.options).at, 1 / (decision.last_option - decision.first_option)
    mean_score = trust = unbalanced = 0.0
    for number in range(decision.first_option, decision.last_option):
        mean_score += options[number].chance * options[number].score
    for number in range(decision.first_option, decision.last_option):
        option = options[number]
        lead, evening = option.score - mean_score, shard.exploration * (even - option.chance)
        pull = pull_on_score(advantage, number == decision.chosen, option.chance, lead, shard.entropy_bonus, evening)
        trust += pull * (option.value - mean_value)
        if abs(pull) < _SLIGHT:
            pull = math.copysign(_SLIGHT, pull) * (next_fraction(shard) * _SLIGHT < abs(pull))
        option.pull, unbalanced = pull, unbalanced + pull
        shard.totals.leads -= even * lead
    options[decision.chosen].pull -= unbalanced  # or all the scores would drift together
    _gradient(shard, TRUST_ROW).trunk[0] += trust * trust_of(work)


@kernel
def _teach_actor(shard: Shard, work: Work, decision: Decision) -> None:
    """Leave the slopes of the moves' biases in `halves[0]`, and those of the gates in `decision.gates`."""
    gates, changes = load(decision.gates, ()), decision.last_change - decision.first_change
    zero = biases = gate_slopes = filled(gates, 0.0)
    for change in range(changes):
        work.is_pulled[change] = False
    for number in range(decision.first_option, decision.last_option):
        option = record_at(OPTIONS, work.options).at[number]
        if option.pull != 0:
            units = load(option.units, ())
            slope = where_less(zero, units, gates * option.pull, 0.0)
            biases, gate_slopes = biases + slope, gate_slopes + units * option.pull
            for link in range(option.first, option.last):
                change = record_at(WHOLES, work.links).at[link]
                so_far = load(work.sums[change].branch, ()) if work.is_pulled[change] else zero
                store(work.sums[change].branch, (), so_far + slope)
                work.is_pulled[change] = True
    for change in range(changes):
        if work.is_pulled[change]:
            made = record_at(CHANGES, work.changes).at[decision.first_change + change]
            slope = load(work.sums[change].branch, ())
            for number in range(made.first, made.last):
                feature = record_at(FEATURES, work.features).at[number]
                row = _gradient(shard, feature.row)
                store(row.branch, (), load(row.branch, ()) + slope * feature.weight)
    store(work.halves, 0, biases)
    store(decision.gates, (), gate_slopes)


@kernel
def _teach_critic(shard: Shard, work: Work, decision: Decision, error: float, win_error: float) -> None:
    """Leave the slopes of its units in `halves[1]`."""
    rows, critic = weights_of(work).at, load(decision.critic, ())
    value, chance = _gradient(shard, VALUE_ROW), _gradient(shard, CHANCE_ROW)
    store(value.branch, (), load(value.branch, ()) + critic * error)
    store(chance.branch, (), load(chance.branch, ()) + critic * win_error)
    slope = load(rows[VALUE_ROW].branch, ()) * error + load(rows[CHANCE_ROW].branch, ()) * win_error
    store(work.halves, 1, where_less(filled(critic, 0.0), critic, slope, 0.0))


@kernel
def _teach_trunk(shard: Shard, work: Work, decision: Decision) -> None:
    rows, gates = weights_of(work).at, load(decision.gates, ())
    halves = load(record_at(ROW, address_of(work.halves)).trunk, ())
    for unit in range(TRUNK + 1):
        activity = 1.0 if unit == BIAS_ROW else decision.trunk[unit]
        if activity > 0:
            row = _gradient(shard, unit)
            store(row.trunk, (), load(row.trunk, ()) + halves * activity)
            store(row.branch, (), load(row.branch, ()) + gates * activity)
            if unit < TRUNK:
                shard.back[unit] += total(load(rows[unit].trunk, ()) * halves)
                shard.back[unit] += total(load(rows[unit].branch, ()) * gates)
    _push_trunk(shard, work, decision.first_feature, decision.last_feature, load(shard.back, ()))


@kernel
def learner_of(shard: Shard, seat: int) -> int:
    return 0 if shard.cooperative else seat


@kernel
def learn(shard: Shard, work: Work) -> None:
    """From the decisions in hand, given each learner's three targets after the last of them. It empties the lists."""
    options, scale = record_at(OPTIONS, work.options).at, shard.error_scale
    for number in range(work.decisions_count - 1, -1, -1):
        decision = record_at(DECISIONS, work.decisions).at[number]
        learner, mean_value = learner_of(shard, decision.seat), 0.0
        for index in range(decision.first_option, decision.last_option):
            mean_value += options[index].chance * options[index].value
        target, value_target = shard.target[learner] - shard.move_cost, shard.value_target[learner] - shard.move_cost
        error, shard.target[learner] = look_back(target, decision.value, shard.persistence)
        _, shard.value_target[learner] = look_back(value_target, mean_value, shard.value_persistence)
        win_error, shard.win_target[learner] = look_back(shard.win_target[learner], decision.win, shard.persistence)
        shard.totals.squared_errors += error * error
        _teach_value_of_move(shard, work, decision, (value_target - options[decision.chosen].value) * scale)
        _find_pulls(shard, work, decision, min(max(error * scale, -_MOST_ADVANTAGE), _MOST_ADVANTAGE), mean_value)
        _teach_actor(shard, work, decision)
        _teach_critic(shard, work, decision, error * scale, win_error)
        _teach_trunk(shard, work, decision)
    shard.totals.decisions += work.decisions_count
    work.features_count = work.changes_count = work.links_count = work.options_count = work.decisions_count = 0
