"""Small positions of Bumuntu."""

from tembo_sim.games.bumuntu.rules import LAY_OUT
from tembo_sim.games.bumuntu.state import ADVANCEMENT, ANIMALS, DECISIONS, NO_TILE, SYMBOLS
from tests.games.table import match_of


def board(pawns, tiles=(), decision="move", **settings):
    """Seat 0 to decide, with only these tiles, each `animal` or `animal symbol`. They are food tiles by default."""
    tiles = {cell: [*name.split(), "food"][:2] for cell, name in dict(tiles).items()}
    animals = list(dict.fromkeys([animal for animal, _ in tiles.values()] + list(ANIMALS)))[:8]
    position = match_of("bumuntu", players=len(pawns), animals=animals, **settings).blank()
    state = position.state
    state["tile"], state["favor"] = NO_TILE, sorted(map(ANIMALS.index, animals))
    for (row, column), (animal, symbol) in tiles.items():
        state["tile"][0, 8 * row + column] = 4 * ANIMALS.index(animal) + SYMBOLS.index(symbol)
    LAY_OUT(position.match.tables[0], state[0])
    if not any(symbol == SYMBOLS[ADVANCEMENT] for _, symbol in tiles.values()):
        state["advancement_left"] = 1  # or any collection would end the game
    cells = [8 * row + column for row, column in pawns]
    state["pawn"][0, : len(cells)] = cells
    state["occupied"] = int.from_bytes(sum(1 << cell for cell in cells).to_bytes(8), signed=True)
    state["decision"] = DECISIONS.index(decision)
    return position
