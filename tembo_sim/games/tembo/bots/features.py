"""The facts of each move, as users' policies see them."""

from tembo_sim.engine.compiling import Record, kernel
from tembo_sim.engine.features import Feature, MoveFeatures
from tembo_sim.engine.stack import local_record
from tembo_sim.games.tembo.bots.describe import describe_move
from tembo_sim.games.tembo.bots.facts import BUILDING, CALLING, FACTS, PLACING
from tembo_sim.games.tembo.bots.survey import SURVEY, survey_position
from tembo_sim.games.tembo.bots.terrain import STEP_COST
from tembo_sim.games.tembo.moves import PLACE, TOKEN_PLACE, TOKEN_ROTATE, kind_of
from tembo_sim.games.tembo.rules.contract import RULES

# A chosen few, in plain units: the facts themselves change as the built-in policies improve.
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


@kernel
def _describe(tables: Record, view: Record, move: int, row: Record, survey: Record) -> None:
    facts = local_record(FACTS)
    family, kind = describe_move(tables, view, survey, move, facts), kind_of(move)
    row.builds, row.places, row.calls = family == BUILDING, kind == PLACE, family == CALLING
    row.spends_token = TOKEN_PLACE <= kind <= TOKEN_ROTATE
    row.spaces, row.purple, row.visits = facts.spaces, facts.purple, facts.purple_left == 1
    row.way_gained, row.detour = facts.way_gained / STEP_COST, max(0, facts.detour) / STEP_COST
    row.energy_gained, row.half_tree, row.starves = facts.energy, facts.half_tree, facts.energy_after == 1
    row.elephants_placed, row.elephants_gained = facts.elephants, facts.team_gain
    row.exposed, row.peril = facts.exposed, facts.peril if family in (PLACING, CALLING) else survey.peril
    row.lion_distance = (13 - facts.lion_near) // 2 if family in (PLACING, CALLING) else 6
    row.next_way_gained, row.next_energy = max(0, facts.next_gain) / STEP_COST, facts.next_energy


MOVE_FEATURES = MoveFeatures(RULES, _FEATURES, _describe, prepare=survey_position, workspace=SURVEY)
