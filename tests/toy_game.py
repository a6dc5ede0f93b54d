"""The smallest game that uses the whole contract: players draw blind or bank, and the team wins if it reaches a goal.

With `goal` 0 it always wins and with a huge one never; in between, luck and skill both count.
"""

import numpy as np

from tembo_sim.engine.contract.base_game import Outcome
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.policy import BuiltinPolicy, CompiledPolicy, choose_entry
from tembo_sim.engine.core.columns import Column, row_dtype
from tembo_sim.engine.core.rng import next_below
from tembo_sim.engine.core.rules import GAME_OVER, Rules, moves_dtype
from tembo_sim.engine.core.settings import Settings, setting
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.engine.jit.memory import copy_bytes, record_dtype

SAFE, GAMBLE = 0, 1
WON, FELL_SHORT, BUST = 0, 1, 2

TABLES = record_dtype(("players", "i4"), ("rounds", "i4"), ("goal", "i4"), ("head_start", "i4"))
STATE = record_dtype(("rng", "i8"), ("turns", "i4"), ("points", "i4"), ("bust", "i4"), ("gambles", "i4"))
STATE_SIZE = STATE.itemsize
COLUMNS = (
    Column("outcome", "how the game ended", "text"),
    Column("turns", "turns played"),
    Column("won", "whether the team won", "bool"),
    Column("points", "points at the end"),
    Column("gambles", "times the team gambled"),
)


@kernel
def deal(tables, state, key):
    state.rng = key
    state.points = tables.head_start + next_below(state, 6)


@kernel
def seat(tables, state):
    return GAME_OVER if state.bust or state.turns == tables.rounds else state.turns % tables.players


@kernel
def legal(tables, state, moves):
    moves.code[0], moves.code[1] = SAFE, GAMBLE
    moves.count = 2


@kernel
def apply(tables, state, move):
    roll = next_below(state, 20)
    state.turns += 1
    state.gambles += move
    state.points += 1 if move == SAFE else roll // 3
    state.bust = move == GAMBLE and roll == 0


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
    return 1.0 if not state.bust and state.points >= tables.goal else 0.0


@kernel
def write_row(tables, state, row):
    row.won = result(tables, state, 0) == 1.0
    row.outcome = BUST if state.bust else WON if row.won else FELL_SHORT
    row.turns, row.points, row.gambles = state.turns, state.points, state.gambles


@kernel
def tags(tables, state, move):
    return move


@kernel
def gamble_if_behind(tables, view, moves, player):
    return GAMBLE if view.points + tables.rounds - view.turns < tables.goal else SAFE


RULES = Rules(
    tables=TABLES,
    state=STATE,
    moves=moves_dtype(2),
    row=row_dtype(COLUMNS),
    deal=deal,
    seat=seat,
    legal=legal,
    apply=apply,
    observe=observe,
    sample=sample,
    result=result,
    write_row=write_row,
    tags=tags,
)
CAREFUL = choose_entry(gamble_if_behind, RULES)


class Careful(BuiltinPolicy):
    summary = "gambles only while safe play would fall short"

    def build(self, match, parameters, files):
        return CompiledPolicy(CAREFUL)


class ToySettings(Settings):
    players: int = setting(2, "players", ge=1, le=4)
    rounds: int = setting(8, "turns in a game", ge=1, le=1000)
    goal: int = setting(20, "points to reach", ge=0, le=10_000, assumed=True)
    head_start: int = setting(0, "points at the start", ge=0, le=20)


class Toy(Game):
    name = "toy"
    title = "Toy"
    cooperative = True
    settings_model = ToySettings
    outcomes = (Outcome("won", "reached the goal"), Outcome("fell_short", "missed it"), Outcome("bust", "rolled a 0"))
    columns = COLUMNS
    rules = RULES
    restrictions = {"gamble": "gambles"}  # noqa: RUF012
    default_policy = "careful"
    ladder = ("random", "careful")

    def tables(self, setup):
        return np.array([tuple(getattr(setup.settings, name) for name in TABLES.names)], TABLES)

    def own_policies(self):
        return {"careful": Careful()}
