"""What the features take from an expansion. A rule counts only while it applies, however it is worded."""

from tembo_sim.engine.core.records import Tables, View
from tembo_sim.engine.jit.bits import bit_count
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.bots.features.records import Survey
from tembo_sim.games.tembo.rules import language as words
from tembo_sim.games.tembo.rules.conditions import applies
from tembo_sim.games.tembo.rules.firing import has_uses, is_awaited
from tembo_sim.games.tembo.rules.idle import does_nothing
from tembo_sim.games.tembo.rules.limits import PUBLISHED_PLAYERS
from tembo_sim.games.tembo.rules.state import REORIENTING

_ANY_SUBJECT = -1


@kernel
def _awaits(tables: Tables, view: View, index: int, trigger: int) -> bool:
    """Whether a rule would fire at this trigger now, with nobody asked."""
    rule = tables.rules[index]
    is_automatic = rule.when >> trigger & 1 != 0 and rule.ability == words.NO_ABILITY
    return is_automatic and has_uses(tables, view, index) and applies(tables, view, rule)


@kernel
def prize_terrains(tables: Tables, view: View) -> int:
    """A bit for each terrain that shelters, or that a rule singles out for some effect."""
    terrains = tables.shelters + 0
    if is_awaited(view, words.AT_COVER) and view.phase != REORIENTING:
        for index in range(tables.rule_count):
            rule = tables.rules[index]
            if rule.subjects != _ANY_SUBJECT and _awaits(tables, view, index, words.AT_COVER):
                terrains |= 0 if does_nothing(tables, view, rule, 0) else rule.subjects
    return terrains


@kernel
def vital_pieces(tables: Tables, view: View) -> int:
    """A bit for each piece with the herd whose loss would end the game."""
    if not view.pieces_led:
        return 0
    pieces = 0
    for index in range(tables.rule_count):
        rule = tables.rules[index]
        if _awaits(tables, view, index, words.AT_TAKEN):
            for part in range(rule.effect_count):
                pieces |= rule.subjects if rule.effects[part].verb == words.LOSE_GAME else 0
    return pieces & view.pieces_led


@kernel
def write_expansion(tables: Tables, view: View, survey: Survey, out: Record) -> None:
    out.boards, out.spare_landmarks = (tables.slots - 6) / 3, survey.terrain.spare / 2
    out.fifth_player = tables.players > PUBLISHED_PLAYERS
    out.more_predators = max(0, bit_count(view.lions_in_play + 0) - 2)
    out.lion_speed = view.terms[words.LION_SPEED] - 1
    out.vital_pieces = bit_count(vital_pieces(tables, view))
