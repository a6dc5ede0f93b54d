"""What a finished game of Tembo leaves in its row."""

from tembo_sim.engine.core.columns import NULL, Column
from tembo_sim.engine.core.records import ResultRow, State, Tables
from tembo_sim.engine.jit.bits import bit_count, lowest_bit
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.games.tembo.rules.grid import DESTINATION_AREA, MARGIN, SAVANNA_AREAS, START_AREA, bit_of, row_of
from tembo_sim.games.tembo.rules.language import LANDMARKS_NEEDED
from tembo_sim.games.tembo.rules.limits import MAX_BOARDS
from tembo_sim.games.tembo.rules.placing import destination_is_open
from tembo_sim.games.tembo.rules.state import ON_ENERGY, ON_PLACING, ON_REST, ON_ROTATION, STARVED, UNREACHABLE, WON
from tembo_sim.games.tembo.rules.supply import cards_left, elephants_of

STARVED_BY = ("matriarch", "double", "reorienting", "effect")

COLUMNS = (
    Column("outcome", "how the game ended", "text"),
    Column("won", "whether the team won", "bool"),
    Column("turns", "actions taken"),
    Column("decisions", "moves chosen, tokens and doubles included"),
    Column("landmarks", "landmarks visited"),
    Column("landmarks_left", "landmarks still needed to open the Destination"),
    Column("areas_to_go", "areas from the herd to the nearest landmark left or, with none left, to the Destination"),
    Column("starved_by", f"what took the last energy: {', '.join(STARVED_BY)}; null unless the team starved", "text"),
    Column("energy_left", "energy at the end"),
    Column("cards_left", "cards in the deck at the end"),
    Column("elephants_left", "the team's elephants still in the game"),
    Column("lost_to_lions", "elephants that lions took out of the game"),
    Column("matriarch_actions", "Matriarch cards played by choice"),
    Column("doubles", "doubles, but for those declined with a lifeline"),
    Column("trees_eaten", "trees eaten"),
    Column("builds", "cards built"),
    Column("placements", "cards played for a placement"),
    Column("discards", "cards discarded by a blocked player"),
    Column("tokens_on_energy", "tokens spent on energy"),
    Column("tokens_on_rest", "tokens spent on resting elephants"),
    Column("tokens_on_rotation", "tokens spent on rotation"),
    Column("tokens_on_placing", "tokens spent on placing an elephant"),
    Column("landmark_turn", "turns taken by the first, second, ... landmark visit", count=MAX_BOARDS, first=1),
    Column("end_column", "the column of the Matriarch's area at the end"),
    Column("end_row", "the row of the Matriarch's area at the end"),
    Column("first_player", "the seat that began"),
    Column("board", "the board in each slot", "text", count=MAX_BOARDS, first=1),
    Column("board_turns", "each slot's quarter turns, as dealt", count=MAX_BOARDS, first=1),
    Column("reoriented", "whether the team paid to turn a board", "bool"),
)


@kernel
def _areas_to_destination(tables: Tables, area: int) -> int:
    if area == START_AREA:
        faced = 0
        while tables.area_distance[faced, START_AREA] != 1:
            faced += 1
        return 1 + min(tables.area_distance[faced, DESTINATION_AREA], tables.area_distance[faced, DESTINATION_AREA + 1])
    if area >= SAVANNA_AREAS:
        return 0
    return min(tables.area_distance[area, DESTINATION_AREA], tables.area_distance[area, DESTINATION_AREA + 1])


@kernel
def _areas_to_go(tables: Tables, state: State) -> int:
    nearest, areas = UNREACHABLE, state.herd_areas * destination_is_open(state)
    while areas:
        nearest = min(nearest, _areas_to_destination(tables, lowest_bit(areas)))
        areas &= areas - 1
    for slot in range(tables.slots):
        areas = 0 if state.visited >> slot & 1 or destination_is_open(state) else state.herd_areas
        while areas:
            nearest = min(nearest, tables.area_distance[4 * slot + state.board_turns[slot], lowest_bit(areas)])
            areas &= areas - 1
    return nearest


@kernel
def _landmarks_left(tables: Tables, state: State) -> int:
    """M4, R4. A Destination that is still shut needs at least one."""
    if destination_is_open(state):
        return 0
    return max(1, min(tables.slots, state.terms[LANDMARKS_NEEDED]) - bit_count(state.visited))


@kernel
def _write_set_up(tables: Tables, state: State, row: ResultRow) -> None:
    row.first_player = state.first_seat
    row.reoriented = False
    for slot in range(MAX_BOARDS):
        row.board[slot] = state.board[slot] if slot < tables.slots else NULL
        row.board_turns[slot] = state.dealt_turns[slot] if slot < tables.slots else NULL
        row.reoriented |= state.board_turns[slot] != state.dealt_turns[slot]


@kernel
def write_row(tables: Tables, state: State, row: ResultRow) -> None:
    row.outcome = state.outcome
    row.won = state.outcome == WON
    row.turns, row.decisions = state.turns, state.decisions
    row.landmarks = bit_count(state.visited)
    row.landmarks_left = _landmarks_left(tables, state)
    row.areas_to_go = _areas_to_go(tables, state)
    row.starved_by = state.starved_by if state.outcome == STARVED else NULL
    row.energy_left = max(0, state.energy)
    row.cards_left = cards_left(tables, state)
    row.elephants_left = 0
    for seat in range(tables.players):
        row.elephants_left += elephants_of(state, seat)
    row.lost_to_lions, row.trees_eaten = state.lost_to_lions, state.trees_eaten
    row.matriarch_actions, row.doubles = state.matriarch_actions, state.doubles
    row.builds, row.placements, row.discards = state.builds, state.placements, state.discards
    row.tokens_on_energy, row.tokens_on_rest = state.tokens_spent[ON_ENERGY], state.tokens_spent[ON_REST]
    row.tokens_on_rotation, row.tokens_on_placing = state.tokens_spent[ON_ROTATION], state.tokens_spent[ON_PLACING]
    for visit in range(MAX_BOARDS):
        row.landmark_turn[visit] = state.visit_turn[visit] if visit < row.landmarks else NULL
    row.end_column = (bit_of(state.matriarch) - MARGIN) // 3
    row.end_row = (row_of(state.matriarch) - MARGIN) // 3
    _write_set_up(tables, state, row)
    for index in range(tables.rule_count):
        row.fired[index] = state.fired[index]
