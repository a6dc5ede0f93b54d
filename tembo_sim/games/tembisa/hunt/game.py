"""The treasure hunt, fitted to the Game contract."""

import numpy as np

from tembo_sim.engine.contract.base_game import Outcome
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembisa.cards import D1, D2, STOP
from tembo_sim.games.tembisa.game import TURN_CAP_OUTCOME, Tembisa
from tembo_sim.games.tembisa.hunt.columns import COLUMNS
from tembo_sim.games.tembisa.hunt.drawing import HuntDrawing
from tembo_sim.games.tembisa.hunt.notation import HuntNotation
from tembo_sim.games.tembisa.hunt.rules import RULES
from tembo_sim.games.tembisa.hunt.settings import HuntSettings
from tembo_sim.games.tembisa.hunt.views import HuntViews


class Hunt(Tembisa):
    name = "tembisa-hunt"
    title = "Tembisa: the treasure hunt"
    settings_model = HuntSettings
    outcomes = (Outcome("finished", "a pawn reached the finish"), TURN_CAP_OUTCOME)
    columns = COLUMNS
    rules = RULES
    has_decisions = False
    notation = HuntNotation()
    drawing = HuntDrawing()
    views = HuntViews()

    def tables(self, setup: Setup) -> np.ndarray:
        tables = super().tables(setup)
        tables["gives_a_die"][0, [D1, D2]] = 1  # TH4
        tables["gives_two_dice"][0, D2] = 1
        tables["sends_back"][0, :STOP] = range(STOP)
        tables["costs_turns"][0, STOP] = setup.settings.stop_skips
        return tables
