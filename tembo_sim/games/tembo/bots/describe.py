"""The facts of any legal move."""

from tembo_sim.engine.compiling import Record, kernel
from tembo_sim.engine.pointers import clear_bytes, copy_bytes
from tembo_sim.games.tembo.bots.building_facts import describe_build
from tembo_sim.games.tembo.bots.facts import BUILDING, CALLING, FACTS_SIZE, OTHER_MOVE, PLACING, bounded
from tembo_sim.games.tembo.bots.placing_facts import describe_call, describe_placement
from tembo_sim.games.tembo.bots.prospects import NO_CARD
from tembo_sim.games.tembo.bots.shared_facts import note_card, note_rested
from tembo_sim.games.tembo.bots.terrain import chart_terrain
from tembo_sim.games.tembo.moves import (
    BUILD,
    DISCARD,
    MATRIARCH,
    ORIENT,
    PLACE,
    SINGLE,
    STEP,
    TOKEN_ENERGY,
    TOKEN_PLACE,
    TOKEN_REST,
    card_of,
    how_of,
    kind_of,
    seat_of,
    where_of,
)
from tembo_sim.games.tembo.rules.dealing import turn_board
from tembo_sim.games.tembo.rules.placing import rough_price
from tembo_sim.games.tembo.state import STATE_SIZE


@kernel
def _describe_orientation(tables: Record, view: Record, survey: Record, move: int, facts: Record) -> None:
    copy_bytes(survey.trial, view, STATE_SIZE)
    turn_board(tables, survey.trial, where_of(move), how_of(move))
    chart_terrain(tables, survey.trial, survey.trial_terrain)
    facts.way_gained = bounded((survey.way - survey.trial_terrain.way[view.matriarch]) // 4)  # to fit the fact's range
    facts.energy_after = max(1, 2 + view.energy - tables.reorient_cost)


@kernel
def describe_move(tables: Record, view: Record, survey: Record, move: int, facts: Record) -> int:
    """Fill `facts` and return the move's family."""
    clear_bytes(facts, FACTS_SIZE)
    kind, card, where = kind_of(move), card_of(move), where_of(move)
    facts.kind = 1 + kind
    if kind == BUILD:
        describe_build(tables, view, survey, card, how_of(move), where, seat_of(move), facts)
        return BUILDING
    if kind in (PLACE, STEP, TOKEN_PLACE):
        how, price = SINGLE, 1
        if kind == PLACE:
            how, price = how_of(move), rough_price(tables, view, card)
            note_card(survey, card, facts)
        describe_placement(tables, view, survey, card if kind == PLACE else NO_CARD, how, where, price, facts)
        return PLACING
    if kind == MATRIARCH:
        describe_call(tables, view, survey, where, facts)
        return CALLING
    if kind == TOKEN_ENERGY:
        facts.energy = min(tables.token_energy, tables.max_energy - view.energy)
    elif kind == TOKEN_REST:
        facts.team_gain = min(tables.token_gain, view.tired[view.seat])
        note_rested(view, survey, view.rested[view.seat] + facts.team_gain, facts)
    elif kind == DISCARD:
        note_card(survey, card, facts)
    elif kind == ORIENT:
        _describe_orientation(tables, view, survey, move, facts)
    return OTHER_MOVE
