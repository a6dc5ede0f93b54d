"""What `learned` reads of a position. It learns far sooner from what the pawns stand on than from the whole board."""

from tembo_sim.engine.core.features import Feature, PositionFeatures
from tembo_sim.engine.core.records import FeatureRow, Tables, View
from tembo_sim.engine.core.scoring import lead_of
from tembo_sim.engine.jit.bits import bit_count, lowest_bit
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import local_record
from tembo_sim.games.bumuntu.board import neighbours, without_first
from tembo_sim.games.bumuntu.rules import RULES
from tembo_sim.games.bumuntu.scoring import SCORES, count_scores, slot_of, tile_worth
from tembo_sim.games.bumuntu.state import MAX_PLAYERS, NKISI, NO_TILE, SLOTS, YOWA, animal_of, symbol_of

_WATCHED = 2  # seats whose surroundings are looked at: its own and the next


@kernel
def _measure_pawn(tables: Tables, view: View, scores: Record, seat: int, place: int, row: FeatureRow) -> None:
    cell = view.pawn[seat]
    tile, near = view.tile[cell], neighbours(1 << cell) & view.tiled & ~view.occupied
    row.tiles_near[place] = bit_count(near)
    if tile != NO_TILE:
        slot = slot_of(view.favor, animal_of(tile))
        row.animal[place], row.symbol[place], row.slot[place] = 1 + animal_of(tile), 1 + symbol_of(tile), 1 + slot
        row.worth[place] = tile_worth(tables, view, scores, seat, tile)
    while near != 0 and place < _WATCHED:
        worth = tile_worth(tables, view, scores, seat, view.tile[lowest_bit(near)])
        row.worth_near[place], near = max(row.worth_near[place], worth), without_first(near)


@kernel
def _measure(tables: Tables, view: View, seat: int, row: FeatureRow) -> None:
    scores = local_record(SCORES)
    count_scores(tables, view, scores)
    row.decision, row.progress = view.decision, lead_of(scores.total, tables.players, seat)
    row.tiles_left, row.advancement_left = bit_count(view.tiled), view.advancement_left
    for place in range(tables.players):
        other = (seat + place) % tables.players
        row.food[place], row.nkisi[place] = view.food[other], view.held_symbols[NKISI, other]
        row.yowa[place] = view.held_symbols[YOWA, other]
        if view.pawn[other] >= 0:
            _measure_pawn(tables, view, scores, other, place, row)
    for slot in range(SLOTS):
        held, most = view.held_animals[view.favor[slot]], 0
        for other in range(tables.players):
            most = most if other == seat else max(most, held[other])
        row.tiles_ahead[slot] = held[seat] - most
        row.tiles += held[seat]


_BY_SEAT = {
    "food": "chips",
    "nkisi": "Nkisi tiles",
    "yowa": "Yowa tiles",
    "animal": "the animal that the pawn stands on, from 1",
    "symbol": "that tile's symbol, from 1",
    "slot": "that animal's slot, from 1",
    "worth": "the rise in that seat's lead from that tile",
    "tiles_near": "free tiles beside the pawn",
}

MEASURES = PositionFeatures(
    RULES,
    [
        Feature("progress", "the seat's score now less its best opponent's"),
        Feature("decision", "the kind of decision"),
        Feature("tiles_left", "tiles on the board"),
        Feature("advancement_left", "advancement tiles on the board"),
        Feature("tiles", "tiles that the seat has collected"),
        Feature("tiles_ahead", "by slot: how many more of that animal the seat has than any opponent", (SLOTS,)),
        Feature("worth_near", "the most that a free tile beside the pawn is worth", (_WATCHED,)),
        *(Feature(name, f"{meaning}, the seat's own first", (MAX_PLAYERS,)) for name, meaning in _BY_SEAT.items()),
    ],
    _measure,
)
