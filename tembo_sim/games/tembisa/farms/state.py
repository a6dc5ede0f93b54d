"""The African farms' records."""

from tembo_sim.engine.core.rules import moves_dtype
from tembo_sim.engine.jit.memory import record_dtype
from tembo_sim.games.tembisa.cards import COMMON_TABLES, KINDS, MAX_CARDS, MAX_PLAYERS, MAX_VALUE

FINISHED, STALLED, TURN_CAP, PLAYING = 0, 1, 2, 3

DRAWING, PLAYING_CARDS, DEFENDING, DISCARDING = 0, 1, 2, 3
DECISIONS = ("draw", "play", "defend", "discard")

ONLOOKER = MAX_PLAYERS  # an observer with no hand, whose knowledge is what every seat knows
OBSERVERS = MAX_PLAYERS + 1

TABLES = record_dtype(*COMMON_TABLES, ("hand_size", "i4"), ("idle_rounds", "i4"), ("best_farm_only", "i4"))

_BY_SEAT = (MAX_PLAYERS,)
_BY_HEIGHT = (MAX_PLAYERS, MAX_VALUE + 1)

# Hands and heaps whose order does not matter are a count of each card.
STATE = record_dtype(
    ("dice", "i8"),  # the keys of the duels and of the reshuffles; blank in a view
    ("shuffles", "i8"),
    *((name, "i4") for name in ("outcome", "decision", "turns", "reshuffles", "draw_count", "discard_count")),
    ("mover", "i4"),  # whose turn it is; during a defence, the attacker
    ("attack", "i4"),  # the move that awaits a defence
    ("idle_turns", "i4"),  # turns since the last build, lock or attack; -1 if this turn has had one
    ("last_duel", "i4", (3,)),  # the attacker's sum, the defender's, and the theft roll; 0 for one not rolled
    *((name, "i4", _BY_SEAT) for name in ("hand_count", "attacks", "duels_won", "cards_stolen", "locks")),
    ("hand", "i2", (MAX_PLAYERS, KINDS)),  # in a view, only the cards known to be there
    ("open", "i2", _BY_HEIGHT),
    ("locked", "i2", _BY_HEIGHT),
    ("used", "i2", (KINDS,)),  # played in attacks and defences
    ("surely_held", "i2", (OBSERVERS, MAX_PLAYERS, KINDS)),  # by observer: the least of each card in each hand
    ("maybe_in_pile", "i2", (OBSERVERS, KINDS)),  # by observer: the most of each card in the draw pile
    ("draw_pile", "u1", (MAX_CARDS,)),  # top card last, as in the next; blank in a view
    ("discard_pile", "u1", (MAX_CARDS,)),
)
STATE_SIZE = STATE.itemsize

# One spare place, since a move is written before it is known to be legal.
MOVES = moves_dtype(2 + 2 * MAX_VALUE + 3 * MAX_VALUE * (MAX_PLAYERS - 1))
