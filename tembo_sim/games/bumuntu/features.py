"""Bumuntu's moves and positions as named numbers, for users' policies."""

from tembo_sim.engine.core.features import Feature, MoveFeatures, PositionFeatures
from tembo_sim.engine.core.records import FeatureRow, Tables, View
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.core.scoring import lead_of
from tembo_sim.engine.jit.bits import bit_count
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import copy_bytes, local_record
from tembo_sim.games.bumuntu import codes
from tembo_sim.games.bumuntu.animals import animal_ends
from tembo_sim.games.bumuntu.board import CELLS, WIDTH
from tembo_sim.games.bumuntu.codes import move_parts
from tembo_sim.games.bumuntu.pawns import move_as_animal
from tembo_sim.games.bumuntu.policies import move_worth, steps_to_a_tile
from tembo_sim.games.bumuntu.rules import RULES, food_cost
from tembo_sim.games.bumuntu.scoring import SCORES, count_scores, slot_of, tile_worth
from tembo_sim.games.bumuntu.state import (
    ADVANCEMENT,
    ANIMAL_COUNT,
    MAX_PLAYERS,
    NKISI,
    NO_TILE,
    STATE,
    STATE_SIZE,
    YOWA,
    animal_of,
    symbol_of,
)


@kernel
def _describe_animal_move(tables: Tables, view: View, move: Move, row: FeatureRow, scores: Record) -> None:
    _, cell, detail = move_parts(move)
    tile, after = view.tile[view.pawn[view.seat]], local_record(STATE)
    row.collects = 1
    row.lead_gain = tile_worth(tables, view, scores, view.seat, tile)
    row.ends_game = symbol_of(tile) == ADVANCEMENT and view.advancement_left == 1
    copy_bytes(after, view, STATE_SIZE)
    move_as_animal(tables, after, cell, detail)
    for seat in range(tables.players):
        row.pawns_moved += after.times_moved[seat] - view.times_moved[seat]


@kernel
def _describe_move(tables: Tables, view: View, move: Move, row: FeatureRow, scores: Record) -> None:
    kind, cell, _ = move_parts(move)
    if kind == codes.SWAP:
        row.lead_gain = move_worth(tables, view, scores, move)
    elif kind == codes.SHIFT:
        row.shifts = 1
        row.cell_worth = move_worth(tables, view, scores, move)
    elif kind in (codes.PLACE, codes.FEED, codes.STEP, codes.ANIMAL):
        row.cell_worth = move_worth(tables, view, scores, move)
        row.tile_distance = steps_to_a_tile(view, cell)
    if kind == codes.FEED:
        row.food_cost = food_cost(tables, view, cell)
        row.can_collect = animal_ends(tables, view, cell) != 0
    elif kind == codes.ANIMAL:
        _describe_animal_move(tables, view, move, row, scores)


@kernel
def _describe_position(tables: Tables, view: View, seat: int, row: FeatureRow) -> None:
    scores = local_record(SCORES)
    count_scores(tables, view, scores)
    row.decision, row.turns, row.lead = view.decision, view.turns, lead_of(scores.total, tables.players, seat)
    row.tiles_left, row.advancement_left = bit_count(view.tiled), view.advancement_left
    for cell in range(CELLS):
        if view.tile[cell] != NO_TILE:
            row.animals[cell // WIDTH, cell % WIDTH] = 1 + animal_of(view.tile[cell])
            row.symbols[cell // WIDTH, cell % WIDTH] = 1 + symbol_of(view.tile[cell])
    for animal in range(ANIMAL_COUNT):
        row.slots[animal] = 1 + slot_of(view.favor, animal)
    for place in range(tables.players):
        other = (seat + place) % tables.players
        row.scores[place], row.food[place] = scores.total[other], view.food[other]
        row.nkisi[place], row.yowa[place] = view.held_symbols[NKISI, other], view.held_symbols[YOWA, other]
        if view.pawn[other] >= 0:
            row.pawns[view.pawn[other] // WIDTH, view.pawn[other] % WIDTH] = 1 + place
        for animal in range(ANIMAL_COUNT):
            row.tiles[place, animal] = view.held_animals[animal, other]


MOVE_FEATURES = MoveFeatures(
    RULES,
    [
        Feature("collects", "1 for an animal move, which collects the tile that the pawn leaves"),
        Feature("lead_gain", "the rise in the seat's lead from that tile, or from a swap"),
        Feature("ends_game", "1 if that tile is the last advancement tile"),
        Feature("pawns_moved", "opponents' pawns that it moves"),
        Feature("cell_worth", "the rise in lead that the tile would give on which the pawn ends, or which is shifted"),
        Feature("tile_distance", "steps from where the pawn ends to the nearest tile that has no pawn on it now"),
        Feature("food_cost", "chips paid"),
        Feature("can_collect", "at a food decision, 1 if an animal move is legal from that cell"),
        Feature("shifts", "1 if it shifts a tile"),
    ],
    _describe_move,
    prepare=count_scores,
    workspace=SCORES,
)

_BY_SEAT, _BOARD = (MAX_PLAYERS,), (WIDTH, WIDTH)

POSITION_FEATURES = PositionFeatures(
    RULES,
    [
        Feature("decision", "0 to 4: place, food, move, shift, swap"),
        Feature("turns", "turns played"),
        Feature("lead", "the seat's score now less its best opponent's"),
        Feature("tiles_left", "tiles on the board"),
        Feature("advancement_left", "advancement tiles on the board"),
        Feature("animals", "by cell: 1 (Giraffe) to 10 (Rhinoceros); 0 for no tile", _BOARD),
        Feature("symbols", "by cell: 1 to 4 for advancement, food, Nkisi, Yowa; 0 for no tile", _BOARD),
        Feature("pawns", "by cell: 1 for the seat's own pawn, 2 for the next seat's, and so on", _BOARD),
        Feature("slots", "by animal: its slot, 1 being the top; 0 if it is not in play", (ANIMAL_COUNT,)),
        Feature("scores", "scores now, the seat's own first", _BY_SEAT),
        Feature("food", "chips, the seat's own first", _BY_SEAT),
        Feature("nkisi", "Nkisi tiles, the seat's own first", _BY_SEAT),
        Feature("yowa", "Yowa tiles, the seat's own first", _BY_SEAT),
        Feature("tiles", "collected tiles by seat, its own first, and by animal", (MAX_PLAYERS, ANIMAL_COUNT)),
    ],
    _describe_position,
)
