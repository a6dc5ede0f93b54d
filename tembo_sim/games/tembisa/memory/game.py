"""Memory, fitted to the Game contract."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from tembo_sim.engine.contract.game import Outcome
from tembo_sim.engine.contract.policy import BuiltinPolicy
from tembo_sim.games.tembisa.game import TURN_CAP_OUTCOME, Tembisa
from tembo_sim.games.tembisa.memory.columns import COLUMNS
from tembo_sim.games.tembisa.memory.policies import Recall
from tembo_sim.games.tembisa.memory.rules import RULES
from tembo_sim.games.tembisa.memory.settings import MemorySettings

if TYPE_CHECKING:
    from tembo_sim.engine.contract.drawing import Drawing
    from tembo_sim.engine.contract.notation import Notation
    from tembo_sim.engine.contract.views import Views


class Memory(Tembisa):
    name = "tembisa-memory"
    title = "Tembisa: memory"
    settings_model = MemorySettings
    outcomes = (Outcome("finished", "no set was left"), TURN_CAP_OUTCOME)
    columns = COLUMNS
    rules = RULES
    default_policy = "recall"
    ladder = ("random", {"name": "recall", "p": 0.5}, {"name": "recall", "p": 1})

    def own_policies(self) -> Mapping[str, BuiltinPolicy]:
        return {"recall": Recall()}

    @property
    def notation(self) -> "Notation":
        from tembo_sim.games.tembisa.memory.notation import MemoryNotation

        return MemoryNotation()

    @property
    def drawing(self) -> "Drawing":
        from tembo_sim.games.tembisa.memory.drawing import MemoryDrawing

        return MemoryDrawing()

    @property
    def views(self) -> "Views":
        from tembo_sim.games.tembisa.memory.views import MemoryViews

        return MemoryViews()
