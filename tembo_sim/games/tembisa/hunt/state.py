"""The treasure hunt's records. Each turn is one forced move, so that a replay can step through the game."""

from tembo_sim.engine.core.rules import moves_dtype
from tembo_sim.engine.jit.memory import record_dtype
from tembo_sim.games.tembisa.cards import COMMON_TABLES, KINDS, MAX_CARDS, MAX_PLAYERS

FINISHED, TURN_CAP, PLAYING = 0, 1, 2
ROLL, WAIT = 0, 1

TABLES = record_dtype(
    *COMMON_TABLES,
    ("explore_run", "i4"),
    *((name, "i4", (KINDS,)) for name in ("gives_a_die", "gives_two_dice", "sends_back", "costs_turns")),  # by card
)

STATE = record_dtype(
    ("dice", "i8"),  # the key of every roll; blank in a view
    ("face_up", "i8", (2,)),  # a bit for each position
    ("outcome", "i4"),
    ("seat", "i4"),
    ("round", "i4"),
    ("turns", "i4"),
    ("last_roll", "i4"),  # of the latest turn, as is the next; 0 if there was none
    ("last_bonus", "i4"),  # the sum that a dice card gave
    ("explored_landings", "i4"),
    ("position", "i4", (MAX_PLAYERS,)),
    ("steps_back", "i4", (MAX_PLAYERS,)),
    ("turns_to_miss", "i4", (MAX_PLAYERS,)),
    ("card", "u1", (MAX_CARDS + 1,)),  # by position; in a view, only those face up
)
STATE_SIZE = STATE.itemsize

MOVES = moves_dtype(1)
