"""The toy game with a policy that can be weak in two opposite ways: one goes bust, the other falls short."""

import numpy as np

from tembo_sim import gamekit as kit
from tests.toy_game import GAMBLE, RULES, SAFE, Toy


@kit.kernel
def score(tables, view, moves, player, out):
    is_behind = view.points + tables.rounds - view.turns < tables.goal
    out.score[SAFE], out.score[GAMBLE] = 0.0, 1.0 if is_behind or out.overlooked & 1 else -1.0
    if out.overlooked & 2:
        out.score[GAMBLE] = -np.inf


class Habits(kit.ScoringParameters):
    reckless: float = kit.blind_spot("gambles when ahead")
    timid: float = kit.blind_spot("never thinks of gambling")


class Careful(kit.ScoringPolicy):
    summary = "gambles only while safe play would fall short"
    parameters_model = Habits
    score_range = 2.0
    entry = kit.score_entry(score, RULES)

    def scorer(self, match, parameters, files):
        return kit.CompiledPolicy(self.entry)


class WithHabits(Toy):
    def own_policies(self):
        return {"careful": Careful()}
