"""Tembo's features for the game in hand, followed by the campaign's own."""

from tembo_sim.engine.core.features import Feature, MoveFeatures, PositionFeatures
from tembo_sim.engine.core.records import FeatureRow, Tables, View
from tembo_sim.engine.jit.bits import bit_count
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import address_of, record_at
from tembo_sim.games.tembo.bots.features.survey import SURVEY, survey_position
from tembo_sim.games.tembo.campaign.contract import RULES
from tembo_sim.games.tembo.campaign.state import CHOOSING
from tembo_sim.games.tembo.rules.moves import where_of
from tembo_sim.games.tembo.views.move_features import MOVE_FEATURES as SINGLE_MOVE
from tembo_sim.games.tembo.views.position_features import POSITION_FEATURES as SINGLE_POSITION

_OF_A_SCENARIO = (
    Feature("scenario_energy", "energy that the scenario gives"),
    Feature("scenario_elephants", "removed elephants that it returns to each player, at most"),
    Feature("scenario_removed_trees", "tree standees that it removes"),
    Feature("scenario_lying_trees", "tree standees that it starts lying down"),
    Feature("scenario_events", "1 if it is played with events"),
)
_OF_THE_CAMPAIGN = (
    Feature("choosing_scenario", "1 between games, when of Tembo's features only players and energy are set"),
    Feature("wins", "games won so far"),
    Feature("losses", "games lost so far"),
)

_SINGLE_ROW = SINGLE_POSITION.dtype  # how the campaign's own row begins
_describe_single_move = kernel(SINGLE_MOVE.describe.function)
_describe_single_position = kernel(SINGLE_POSITION.describe.function)


@kernel
def _prepare(tables: Tables, view: View, survey: Record) -> None:
    if view.phase != CHOOSING:
        survey_position(tables.journeys[view.journey], view.game, survey)


@kernel
def _describe_move(tables: Tables, view: View, move: int, row: FeatureRow, survey: Record) -> None:
    if view.phase != CHOOSING:
        _describe_single_move(tables.journeys[view.journey], view.game, move, row, survey)
        return
    scenario = tables.scenarios[where_of(move)]
    row.scenario_energy, row.scenario_elephants = scenario.energy, scenario.elephants
    row.scenario_removed_trees = bit_count(scenario.removed_trees)
    row.scenario_lying_trees, row.scenario_events = bit_count(scenario.lying_trees), scenario.events


@kernel
def _describe_position(tables: Tables, view: View, seat: int, row: FeatureRow) -> None:
    row.choosing_scenario, row.wins, row.losses = view.phase == CHOOSING, view.wins, view.losses
    if view.phase == CHOOSING:
        row.players, row.energy = tables.players, view.energy
    else:
        _describe_single_position(
            tables.journeys[view.journey], view.game, seat, record_at(_SINGLE_ROW, address_of(row))
        )


MOVE_FEATURES = MoveFeatures(
    RULES,
    SINGLE_MOVE.in_matrix + _OF_A_SCENARIO,
    _describe_move,
    prepare=_prepare,
    workspace=SURVEY,
    extras=SINGLE_MOVE.extras,
)
POSITION_FEATURES = PositionFeatures(RULES, SINGLE_POSITION.features + _OF_THE_CAMPAIGN, _describe_position)
