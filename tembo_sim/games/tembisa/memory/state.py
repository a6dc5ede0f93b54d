"""Memory's records. A move's code is the position that it turns, counted from 1."""

from tembo_sim.engine.core.rules import moves_dtype
from tembo_sim.engine.jit.memory import record_dtype
from tembo_sim.games.tembisa.cards import COMMON_TABLES, KINDS, MAX_CARDS, MAX_PLAYERS

FINISHED, TURN_CAP, PLAYING = 0, 1, 2
NOWHERE = 0

TABLES = record_dtype(*COMMON_TABLES, ("go_again", "i4"))

STATE = record_dtype(
    ("dice", "i8"),  # the key of the bonus rolls; blank in a view
    ("outcome", "i4"),
    ("seat", "i4"),
    ("turns", "i4"),
    ("turned", "i4"),  # the first card of the attempt under way, or NOWHERE
    ("last_attempt", "i4", (2,)),
    ("cards_left", "i4"),
    ("sets", "i4", (MAX_PLAYERS,)),
    ("set_points", "i4", (MAX_PLAYERS,)),
    ("bonus_dice", "i4", (MAX_PLAYERS,)),
    ("bonus_points", "i4", (MAX_PLAYERS,)),
    ("score", "i4", (MAX_PLAYERS,)),
    ("misses", "i4", (MAX_CARDS + 1,)),  # by position: the failed attempts that showed its card
    ("card", "u1", (MAX_CARDS + 1,)),  # by position, taken or not; in a view, only those that have been turned
    ("taken_by", "u1", (MAX_CARDS + 1,)),  # by position: the seat, counted from 1
    ("remaining", "u1", (MAX_CARDS,)),  # the `cards_left` positions that still hold a card, in order
    ("copies_left", "u1", (KINDS,)),
)
STATE_SIZE = STATE.itemsize

MOVES = moves_dtype(MAX_CARDS)
