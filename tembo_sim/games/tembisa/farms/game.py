"""The African farms, fitted to the Game contract."""

from collections.abc import Mapping

from tembo_sim.engine.contract.base_game import Outcome
from tembo_sim.engine.contract.learned_policy import ShippedLearned
from tembo_sim.engine.contract.policy import BuiltinPolicy
from tembo_sim.games.tembisa.farms.columns import COLUMNS
from tembo_sim.games.tembisa.farms.drawing import FarmsDrawing
from tembo_sim.games.tembisa.farms.moves import RESTRICTIONS
from tembo_sim.games.tembisa.farms.notation import FarmsNotation
from tembo_sim.games.tembisa.farms.policies import Builder, Raider
from tembo_sim.games.tembisa.farms.rules import RULES
from tembo_sim.games.tembisa.farms.settings import FarmsSettings
from tembo_sim.games.tembisa.farms.views import FarmsViews
from tembo_sim.games.tembisa.game import TURN_CAP_OUTCOME, Tembisa
from tembo_sim.games.tembisa.insight import FarmsInsight


class Farms(Tembisa):
    name = "tembisa-farms"
    title = "Tembisa: the African farms"
    settings_model = FarmsSettings
    outcomes = (
        Outcome("finished", "both piles ran out"),
        Outcome("stalled", "nobody built, locked or attacked for `idle_rounds` rounds"),
        TURN_CAP_OUTCOME,
    )
    columns = COLUMNS
    rules = RULES
    restrictions = RESTRICTIONS
    default_policy = "raider"
    ladder = ("random", "builder", "raider")
    running_score = True
    rollout_policy = "raider"
    notation = FarmsNotation()
    drawing = FarmsDrawing()
    views = FarmsViews()
    insight = FarmsInsight()

    def own_policies(self) -> Mapping[str, BuiltinPolicy]:
        return {"builder": Builder(), "raider": Raider(), "learned": ShippedLearned(__package__)}
