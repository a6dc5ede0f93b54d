"""How cells, areas and faces are numbered.

A *cell* is `(y + 3) * 64 + (x + 3)`. The margin of one area lets a neighbourhood be read with no edge test, and a row
of cells is one integer with bit `x + 3` for each.

An *area* is `4 * slot + corner` on the savanna; the halves of the end boards follow. A *spot* is a cell within its
area, a face is a few 9-bit masks of spots, and a *site* is `16 * area + spot`.

    corners   0 1      spots   0 1 2
              3 2              3 4 5
                               6 7 8
"""

from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.games.tembo.rules.limits import MAX_BOARDS, MAX_MAP_SIDE, MAX_SAVANNA_CARDS

MARGIN = 3
ROW_STEP = 64
ROWS = 3 * MAX_MAP_SIDE + 2 * MARGIN + 8  # so that eight rows can be read from just below any cell
CELLS = ROWS * ROW_STEP

SAVANNA_AREAS = 4 * MAX_BOARDS
DESTINATION_AREA = SAVANNA_AREAS  # and the next
START_AREA = SAVANNA_AREAS + 2  # `S`
NOWHERE = SAVANNA_AREAS + 3  # every cell that can hold nothing
AREAS = NOWHERE + 1
OFF_MAP = 16 * NOWHERE

# Faces: none, the Destination's two, then each board's landmark and each card in its four facings.
BLANK_FACE, DESTINATION_FACE, BOARD_FACES = 0, 1, 4
CARD_FACES = BOARD_FACES + 4 * MAX_BOARDS
FACES = CARD_FACES + 4 * MAX_SAVANNA_CARDS

NO_SPACE, OPEN, WATER, ROUGH, PURPLE, TREE = range(6)  # a space's terrain; a tree's is TREE + its colour
TERRAIN_LETTERS = ".owxLGRNB"
COLOURS = ("green", "red", "brown", "blue")
COLOUR_COUNT = len(COLOURS)
NEW_TERRAIN = TREE + COLOUR_COUNT  # and those after it
FACINGS = "NESW"


def cell_at(x: int, y: int) -> int:
    return (y + MARGIN) * ROW_STEP + x + MARGIN


def coordinates(cell: int) -> tuple[int, int]:
    row, bit = divmod(int(cell), ROW_STEP)
    return bit - MARGIN, row - MARGIN


@kernel
def row_of(cell: int) -> int:
    return cell >> 6


@kernel
def bit_of(cell: int) -> int:
    return cell & 63


@kernel
def area_of(site: int) -> int:
    return site >> 4


@kernel
def spot_of(site: int) -> int:
    return site & 15


@kernel
def card_face(card: int, facing: int) -> int:
    return CARD_FACES + 4 * card + facing
