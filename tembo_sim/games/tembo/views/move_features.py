"""Named numbers about each move, for users' vectorised and compiled policies and for Gymnasium."""

from tembo_sim.engine.core.features import Feature, MoveFeatures
from tembo_sim.engine.core.records import FeatureRow, Tables, View
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import local_record
from tembo_sim.games.tembo.bots.features.describe import describe_move
from tembo_sim.games.tembo.bots.features.distances import STEP_COST
from tembo_sim.games.tembo.bots.features.move import BUILDING, CALLING, FEATURES, PLACING
from tembo_sim.games.tembo.bots.features.survey import SURVEY, survey_position
from tembo_sim.games.tembo.rules.abilities import rule_of
from tembo_sim.games.tembo.rules.contract import RULES
from tembo_sim.games.tembo.rules.moves import DECLINE, PLACE, TOKEN_PLACE, TOKEN_ROTATE, USE, ability_of, kind_of

# A chosen few, in plain units: the network's own features grow as the built-in policies improve.
_FEATURES = (
    Feature("builds", "1 if it builds a card"),
    Feature("places", "1 if it plays a card for a placement"),
    Feature("calls", "1 if it is a Matriarch action or a double"),
    Feature("spends_token", "1 if it spends a token"),
    Feature("spaces", "spaces covered"),
    Feature("way_gained", "how much shorter the walk past every landmark to the Destination becomes, in open spaces"),
    Feature("detour", "how far it lies off the best route, in open spaces, up to 25"),
    Feature("purple", "purple spaces covered; for the Matriarch, less those given up"),
    Feature("visits", "1 if it visits a landmark or wins"),
    Feature("energy_gained", "energy from trees or a token"),
    Feature("half_tree", "energy in trees that it leaves half covered"),
    Feature("starves", "1 if paying for it takes the last energy"),
    Feature("elephants_placed", "elephants put on the map"),
    Feature("elephants_gained", "elephants that the team gains, less those that it loses (T2)"),
    Feature("exposed", "how many more elephants the next Lion card would take"),
    Feature(
        "peril", "4 for walking into both lions; 3, 2 or 1 if the first, second or third Lion card would catch her"
    ),
    Feature("lion_distance", "areas from the nearer lion to the spaces covered, up to 6; 6 if it covers none"),
    Feature("next_way_gained", "further way that the next player's cards could then gain"),
    Feature("next_energy", "energy that the next player's cards could then gain"),
)
_EXTRAS = (
    Feature("ability_number", "(extra) the ability that it uses, counted from 1 in the order of the rules; else 0"),
    Feature("declines", "(extra) 1 if it declines an offer"),
)


@kernel
def _describe(tables: Tables, view: View, move: int, row: FeatureRow, survey: Record) -> None:
    features = local_record(FEATURES)
    family, kind = describe_move(tables, view, survey, move, features), kind_of(move)
    row.builds, row.places, row.calls = family == BUILDING, kind == PLACE, family == CALLING
    row.spends_token = TOKEN_PLACE <= kind <= TOKEN_ROTATE or (kind == USE and rule_of(tables, move).pays_tokens > 0)
    row.ability_number, row.declines = (kind == USE) * (1 + ability_of(move)), kind == DECLINE
    row.spaces, row.purple, row.visits = features.spaces, features.purple, features.purple_left == 1
    row.way_gained, row.detour = features.way_gained / STEP_COST, max(0, features.detour) / STEP_COST
    row.energy_gained, row.half_tree, row.starves = features.energy, features.half_tree, features.energy_after == 1
    row.elephants_placed, row.elephants_gained = features.elephants, features.team_gain
    row.exposed, row.peril = features.exposed, features.peril if family in (PLACING, CALLING) else survey.peril
    row.lion_distance = (13 - features.lion_near) // 2 if family in (PLACING, CALLING) else 6
    row.next_way_gained, row.next_energy = max(0, features.next_gain) / STEP_COST, features.next_energy


MOVE_FEATURES = MoveFeatures(RULES, _FEATURES, _describe, prepare=survey_position, workspace=SURVEY, extras=_EXTRAS)
