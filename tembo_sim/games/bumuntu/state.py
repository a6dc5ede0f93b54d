"""Bumuntu's records."""

from tembo_sim.engine.core.rules import moves_dtype
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.engine.jit.memory import record_dtype
from tembo_sim.games.bumuntu.board import CELLS

MAX_PLAYERS = 5
SLOTS = 8

ANIMALS = (
    *("giraffe", "zebra", "chimpanzee", "tarantula", "lion"),
    *("crocodile", "black_mamba", "elephant", "flamingo", "rhinoceros"),
)
ANIMAL_COUNT = len(ANIMALS)
GIRAFFE, ZEBRA, CHIMPANZEE, TARANTULA, LION, CROCODILE, BLACK_MAMBA, ELEPHANT, FLAMINGO, RHINOCEROS = range(10)

SYMBOLS = ("advancement", "food", "nkisi", "yowa")
SYMBOL_COUNT = len(SYMBOLS)
ADVANCEMENT, FOOD, NKISI, YOWA = range(4)

NO_TILE = -1  # a tile is animal * SYMBOL_COUNT + symbol
NOWHERE = -1

FINISHED, TURN_CAP, PLAYING = 0, 1, 2

PLACING, FEEDING, MOVING, SHIFTING, SWAPPING = range(5)
DECISIONS = ("place", "food", "move", "shift", "swap")

GOLD, SILVER, PER_TILE = 0, 1, 2  # a prize is these three numbers; either the last or the first two are 0

TABLES = record_dtype(
    ("board", "i8"),  # the cells in play, as a bitboard
    ("outer_ring", "i8"),
    *((name, "i4") for name in ("players", "turn_cap", "start_food", "food_per_tile", "tied_second")),
    *((name, "i4") for name in ("lion_pull", "rhino_diagonal")),
    ("reach", "i4", (ANIMAL_COUNT,)),  # the longest walk or the exact distance, for an animal that has one
    ("animals", "i4", (SLOTS,)),
    ("tile_mix", "i4", (SYMBOL_COUNT,)),
    ("slots", "i4", (SLOTS, 3)),
    ("yowa", "i4", (3,)),
    ("nkisi", "i4", (CELLS + 1,)),
    ("next_cell", "i1", (CELLS, 8)),  # by direction; NOWHERE past the edge
)

_BY_SEAT = (MAX_PLAYERS,)

# Nothing is hidden and nothing is left to chance, so a view is the state.
STATE = record_dtype(
    ("tiled", "i8"),  # bitboards: the cells with a tile, with a pawn, with an Elephant tile, with a Flamingo tile
    ("occupied", "i8"),
    ("elephants", "i8"),
    ("flamingos", "i8"),
    *((name, "i4") for name in ("outcome", "decision", "seat", "turns", "plain_steps", "passes", "advancement_left")),
    ("origin", "i4"),  # where the latest move of B5 began
    ("barren_turns", "i4"),  # finished turns in a row that collected no tile
    *((name, "i4", _BY_SEAT) for name in ("food", "food_spent", "swaps", "times_moved")),
    ("pawn", "i1", _BY_SEAT),
    ("tile", "i1", (CELLS,)),
    ("favor", "i1", (SLOTS,)),  # the animal in each slot, from the top
    ("first_favor", "i1", (SLOTS,)),
    ("held_animals", "i1", (ANIMAL_COUNT, MAX_PLAYERS)),  # collected tiles, counted in both ways
    ("held_symbols", "i1", (SYMBOL_COUNT, MAX_PLAYERS)),
)
STATE_SIZE = STATE.itemsize

# The longest list is a Tarantula's: the 62 cells besides its origin and its pawn, half of them with a tile.
MOVES = moves_dtype(1 + 31 * 31)


@kernel
def animal_of(tile: int) -> int:
    """-1 for NO_TILE."""
    return tile >> 2


@kernel
def symbol_of(tile: int) -> int:
    return tile & 3
