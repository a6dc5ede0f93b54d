"""Three rallies, each won with the chance `odds`. Its bot believes in odds of 90%, so its estimates need calibrating.

Seat 0 may throw a rally away. Both of seat 1's moves come to the same.
"""

import numpy as np

from tembo_sim.engine.contract.base_game import Outcome
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.policy import BuiltinPolicy, CompiledPolicy, choose_entry
from tembo_sim.engine.core.columns import Column, row_dtype
from tembo_sim.engine.core.rng import next_below
from tembo_sim.engine.core.rules import GAME_OVER, Rules, moves_dtype
from tembo_sim.engine.core.scoring import standing_columns, write_standings
from tembo_sim.engine.core.seat import PLAYER
from tembo_sim.engine.core.settings import Settings, setting
from tembo_sim.engine.jit.compiling import Entry, kernel
from tembo_sim.engine.jit.memory import copy_bytes, record_dtype

TABLES = record_dtype(("odds", "i4"), ("cooperative", "i4"))
STATE = record_dtype(("rng", "i8"), ("turns", "i4"), ("score", "i4", (2,)))
STATE_SIZE, MOVES = STATE.itemsize, moves_dtype(2)
COLUMNS = (
    Column("outcome", "how the game ended", "text"),
    Column("turns", "turns played"),
    Column("won", "whether two rallies were won", "bool"),
    *standing_columns(2),
)


@kernel
def deal(tables, state, key):
    state.rng = key


@kernel
def seat(tables, state):
    return GAME_OVER if state.turns == 3 else state.turns % 2


@kernel
def legal(tables, state, moves):
    moves.code[0], moves.code[1], moves.count = 0, 1, 2


@kernel
def apply(tables, state, move):
    is_won = next_below(state, 100) < tables.odds and (move == 0 or state.turns == 1)
    state.score[0 if is_won else 1] += 1
    state.turns += 1


@kernel
def observe(tables, state, seat, view):
    copy_bytes(view, state, STATE_SIZE)
    view.rng = 0


@kernel
def sample(tables, view, key, state):
    copy_bytes(state, view, STATE_SIZE)
    state.rng = key


@kernel
def result(tables, state, seat):
    return 1.0 if state.score[0 if tables.cooperative else seat] >= 2 else 0.0


@kernel
def write_row(tables, state, row):
    row.won, row.turns = state.score[0] >= 2, state.turns
    row.outcome = 0 if row.won else 1
    write_standings(row, state.score, 2, True)


@kernel
def try_hard(tables, view, moves, player):
    return 0


@kernel
def hope(tables, view, first_view, moves, player):
    lead = view.score[0] - view.score[1]
    chance = (0.0, 0.81, 0.972 if view.turns == 0 else 0.9, 0.99, 1.0)[lead + 2]
    return chance if tables.cooperative or player.seat == 0 else 1 - chance


FUNCTIONS = (deal, seat, legal, apply, observe, sample, result, write_row)
NAMES = ("deal", "seat", "legal", "apply", "observe", "sample", "result", "write_row")
RULES = Rules(
    tables=TABLES, state=STATE, moves=MOVES, row=row_dtype(COLUMNS), **dict(zip(NAMES, FUNCTIONS, strict=True))
)
TRY_HARD, HOPE = choose_entry(try_hard, RULES), Entry(hope, float, TABLES, STATE, STATE, MOVES, PLAYER)


class Plain(BuiltinPolicy):
    summary = "never throws a rally away"

    def build(self, match, parameters, files):
        return CompiledPolicy(TRY_HARD)


class Hopeful(Plain):
    def build(self, match, parameters, files):
        return CompiledPolicy(TRY_HARD, estimate=HOPE)


class RallySettings(Settings):
    players: int = setting(2, "players", ge=2, le=2)
    odds: int = setting(60, "the chance of winning a rally, in percent", ge=0, le=100)


class Together(Game):
    name, title, cooperative = "together", "Together", True
    settings_model, columns, rules = RallySettings, COLUMNS, RULES
    outcomes = (Outcome("won", "two rallies were won"), Outcome("beaten", "two were lost"))
    default_policy = "plain"

    def tables(self, setup):
        return np.array([(setup.settings.odds, self.cooperative)], TABLES)

    def own_policies(self):
        return {"plain": Plain(), "hopeful": Hopeful()}


class Rivals(Together):
    name, title, cooperative = "rivals", "Rivals", False


class Unjudged(Rivals):
    name, _has_own_learner = "unjudged", True

    def own_policies(self):
        return {"plain": Plain()}
