"""The features of any legal move."""

from tembo_sim.engine.core.records import Tables, View
from tembo_sim.engine.jit.compiling import disjoint_kernel, kernel
from tembo_sim.engine.jit.memory import clear_bytes, copy_bytes
from tembo_sim.games.tembo.bots.features.build import describe_build
from tembo_sim.games.tembo.bots.features.common import note_card, note_rested
from tembo_sim.games.tembo.bots.features.distances import chart_terrain
from tembo_sim.games.tembo.bots.features.move import BUILDING, CALLING, FEATURES_SIZE, OTHER_MOVE, PLACING, bounded
from tembo_sim.games.tembo.bots.features.next_players import NO_CARD
from tembo_sim.games.tembo.bots.features.placement import describe_call, describe_placement
from tembo_sim.games.tembo.bots.features.records import Features, Survey
from tembo_sim.games.tembo.rules import moves as codes
from tembo_sim.games.tembo.rules.dealing import turn_board
from tembo_sim.games.tembo.rules.language import MAX_ENERGY, TOKEN_ENERGY, TOKEN_GAIN
from tembo_sim.games.tembo.rules.moves import card_of, how_of, kind_of, seat_of, where_of
from tembo_sim.games.tembo.rules.placing import rough_price
from tembo_sim.games.tembo.rules.state import STATE_SIZE


@kernel
def _describe_orientation(tables: Tables, view: View, survey: Survey, move: int, features: Features) -> None:
    copy_bytes(survey.turned, view, STATE_SIZE)
    turn_board(tables, survey.turned, where_of(move), how_of(move))
    chart_terrain(tables, survey.turned, survey.turned_terrain)
    features.way_gained = bounded(
        (survey.way - survey.turned_terrain.way[view.matriarch]) // 4
    )  # to fit the feature's range
    features.energy_after = max(1, 2 + view.energy - tables.reorient_cost)


@disjoint_kernel
def describe_move(tables: Tables, view: View, survey: Survey, move: int, features: Features) -> int:
    """Fill `features` and return the move's family."""
    clear_bytes(features, FEATURES_SIZE)
    kind, card, where = kind_of(move), card_of(move), where_of(move)
    features.kind = 1 + kind
    if kind == codes.BUILD:
        describe_build(tables, view, survey, card, how_of(move), where, seat_of(move), features)
        return BUILDING
    if kind in (codes.PLACE, codes.STEP, codes.TOKEN_PLACE):
        how, price = codes.SINGLE, 1
        if kind == codes.PLACE:
            how, price = how_of(move), rough_price(tables, view, card)
            note_card(survey, card, features)
        describe_placement(tables, view, survey, card if kind == codes.PLACE else NO_CARD, how, where, price, features)
        return PLACING
    if kind == codes.MATRIARCH:
        describe_call(tables, view, survey, where, features)
        return CALLING
    if kind == codes.TOKEN_ENERGY:
        features.energy = min(view.terms[TOKEN_ENERGY], view.terms[MAX_ENERGY] - view.energy)
    elif kind == codes.TOKEN_REST:
        features.team_gain = min(view.terms[TOKEN_GAIN], view.tired[view.seat])
        note_rested(view, survey, view.rested[view.seat] + features.team_gain, features)
    elif kind == codes.DISCARD:
        note_card(survey, card, features)
    elif kind == codes.ORIENT:
        _describe_orientation(tables, view, survey, move, features)
    return OTHER_MOVE
