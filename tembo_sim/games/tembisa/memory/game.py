"""Memory, fitted to the Game contract."""

from collections.abc import Mapping

from tembo_sim.engine.contract.base_game import Outcome
from tembo_sim.engine.contract.policy import BuiltinPolicy
from tembo_sim.games.tembisa.game import TURN_CAP_OUTCOME, Tembisa
from tembo_sim.games.tembisa.memory.columns import COLUMNS
from tembo_sim.games.tembisa.memory.drawing import MemoryDrawing
from tembo_sim.games.tembisa.memory.notation import MemoryNotation
from tembo_sim.games.tembisa.memory.policies import Recall
from tembo_sim.games.tembisa.memory.rules import RULES
from tembo_sim.games.tembisa.memory.settings import MemorySettings
from tembo_sim.games.tembisa.memory.views import MemoryViews


class Memory(Tembisa):
    name = "tembisa-memory"
    title = "Tembisa: memory"
    settings_model = MemorySettings
    outcomes = (Outcome("finished", "no set was left"), TURN_CAP_OUTCOME)
    columns = COLUMNS
    rules = RULES
    default_policy = "recall"
    ladder = ("random", {"name": "recall", "p": 0.5}, {"name": "recall", "p": 1})
    notation = MemoryNotation()
    drawing = MemoryDrawing()
    views = MemoryViews()

    def own_policies(self) -> Mapping[str, BuiltinPolicy]:
        return {"recall": Recall()}
