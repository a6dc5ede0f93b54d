"""The networks' inputs about an expansion: what it adds, and roughly what its rules will give and take from here on."""

from tembo_sim.engine.jit.bits import bit_count, lowest_bit
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.rules import language as words
from tembo_sim.games.tembo.rules.limits import PUBLISHED_PLAYERS
from tembo_sim.games.tembo.rules.state import TIERS

# How often a trigger comes in a turn of an ordinary game. Those that are not here are counted exactly, or not at all.
_A_TURN = {
    **{words.AT_TURN: 1.0, words.AT_TURN_END: 1.0, words.AT_ROUND: 0.33, words.AT_CARD: 0.85, words.AT_PLACE: 0.55},
    **{words.AT_BUILD: 0.25, words.AT_COVER: 0.2, words.AT_TREE: 0.2, words.AT_DRAW: 0.2, words.AT_WAKE: 0.4},
    **{words.AT_MATRIARCH: 0.17, words.AT_DOUBLE: 0.02, words.AT_CHASE: 0.1, words.AT_DECK: 0.05},
}
_RATES = tuple(_A_TURN.get(trigger, 0.0) for trigger in range(words.AT_WAKE + 1))
_CONDITION_HOLDS = 0.4
_STEPS_A_TURN = 1.2


@kernel
def _special_cards_left(tables: Record, view: Record, kinds: int) -> int:
    count = 0
    for kind in range(tables.new_kinds):
        for deck in range(TIERS):
            count += view.new_cards_left[deck, kind] * (kinds >> kind & 1)
    return count


@kernel
def _firings_due(tables: Record, view: Record, index: int, landmarks: int, turns: float) -> float:
    rule = tables.rules[index]
    trigger = lowest_bit(rule.when + 0)
    times = _RATES[trigger] * turns
    if trigger == words.AT_LANDMARK:
        times = landmarks
    elif trigger == words.AT_SPECIAL:
        times = _special_cards_left(tables, view, rule.subjects)
    if rule.is_about_cards:
        times *= (bit_count(rule.cards[0]) + bit_count(rule.cards[1])) / tables.card_count
    times *= bit_count(rule.seats & (1 << tables.players) - 1) / tables.players / rule.every
    times *= _CONDITION_HOLDS if rule.condition.count else 1.0
    is_limited = rule.uses != words.UNLIMITED and not (rule.per or rule.per_player)
    return min(times, rule.uses - view.used[index, 0]) if is_limited else times


@kernel
def _add_effect(tables: Record, effect: Record, times: float, out: Record) -> None:
    verb, amount = effect.verb, times * (effect.amount.plus + (effect.amount.counter != 0))
    if verb in (words.GAIN_ENERGY, words.LOSE_ENERGY, words.GAIN_TOKEN):
        out.energy_due += amount / (-6 if verb == words.LOSE_ENERGY else 6)
    elif verb in (words.REST, words.TIRE, words.LOSE_ELEPHANT):
        seats = bit_count(effect.target & (1 << tables.players) - 1) if effect.target > 0 else 1
        out.elephants_due += amount * seats / (30 if verb == words.REST else -30)
    elif verb in (words.WAKE, words.CALM, words.PUSH):
        out.wakes_due += times / (5 if verb == words.WAKE else -5)


@kernel
def write_expansion(tables: Record, view: Record, survey: Record, landmarks: int, turns: int, out: Record) -> None:
    out.boards, out.spare_landmarks = (tables.slots - 6) / 3, survey.terrain.spare / 2
    out.fifth_player = tables.players > PUBLISHED_PLAYERS
    out.more_predators = max(0, bit_count(view.lions_in_play + 0) - 2)
    out.lion_speed = view.terms[words.LION_SPEED] - 1
    for index in range(tables.piece_count):
        out.vital_pieces += view.pieces_led >> index & tables.pieces[index].is_vital
    for index in range(tables.rule_count):
        rule = tables.rules[index]
        if rule.when and rule.use == words.AUTOMATIC and rule.tile == words.NO_TILE:
            times = _firings_due(tables, view, index, landmarks, min(turns, survey.route.steps / _STEPS_A_TURN))
            for part in range(rule.effect_count):
                _add_effect(tables, rule.effects[part], times, out)
    out.energy_due, out.elephants_due = max(-2.0, min(out.energy_due, 2.0)), max(-2.0, min(out.elephants_due, 2.0))
    out.wakes_due = max(-2.0, min(out.wakes_due, 2.0))
