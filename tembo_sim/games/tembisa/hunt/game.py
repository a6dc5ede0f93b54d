"""The treasure hunt, fitted to the Game contract."""

from typing import TYPE_CHECKING

from tembo_sim.engine.game import Outcome
from tembo_sim.games.tembisa.game import TURN_CAP_OUTCOME, Tembisa
from tembo_sim.games.tembisa.hunt.columns import COLUMNS
from tembo_sim.games.tembisa.hunt.rules import RULES
from tembo_sim.games.tembisa.hunt.settings import HuntSettings

if TYPE_CHECKING:
    from tembo_sim.engine.notation import Notation


class Hunt(Tembisa):
    name = "tembisa-hunt"
    title = "Tembisa: the treasure hunt"
    settings_model = HuntSettings
    outcomes = (Outcome("finished", "a pawn reached the finish"), TURN_CAP_OUTCOME)
    columns = COLUMNS
    rules = RULES
    has_decisions = False

    @property
    def notation(self) -> "Notation":
        from tembo_sim.games.tembisa.hunt.notation import HuntNotation

        return HuntNotation()
