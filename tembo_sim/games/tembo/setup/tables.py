"""Turn a checked set-up into the record that the kernels read."""

from functools import lru_cache
from typing import Any

import numpy as np

from tembo_sim.engine.core.rng import component_id
from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.jit.memory import aligned_zeros
from tembo_sim.games.tembo.rules.grid import (
    BOARD_FACES,
    CARD_FACES,
    COLOURS,
    DESTINATION_FACE,
    FACINGS,
    NO_SPACE,
    PURPLE,
    ROUGH,
    ROW_STEP,
    TERRAIN_LETTERS,
    TREE,
    WATER,
)
from tembo_sim.games.tembo.rules.state import DECK_NAMES, FACE, NUMBERS, SHAPE, STARTING, TABLES, TIERS
from tembo_sim.games.tembo.setup.components import Components
from tembo_sim.games.tembo.setup.expansion import closed_terrains, fill_expansion, hand_sizes
from tembo_sim.games.tembo.setup.journey import geometry
from tembo_sim.games.tembo.setup.language.encoding import bits
from tembo_sim.games.tembo.setup.language.lexicon import bonus_names, symbol_names
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of
from tembo_sim.games.tembo.setup.memoising import once_per_components


def _turned(picture: str, turns: int) -> np.ndarray:
    """M6: a picture's letters after some quarter turns clockwise."""
    return np.rot90(np.array([list(line) for line in picture.split("/")]), -turns)


@lru_cache(maxsize=4096)
def _face(picture: str, turns: int, new_marks: str = "", closed: int = 0) -> np.ndarray:
    terrain = [(TERRAIN_LETTERS + new_marks).index(letter) for letter in _turned(picture, turns).flat]

    def spots(kind: int) -> int:
        return sum(1 << spot for spot, found in enumerate(terrain) if found == kind)

    trees = [spots(TREE + colour) for colour in range(len(COLOURS))]
    spaces = sum(1 << spot for spot, kind in enumerate(terrain) if kind != NO_SPACE and not closed >> kind & 1)
    return np.array((spaces, spots(WATER), spots(ROUGH), spots(PURPLE), trees, terrain + [0] * 7), FACE)


@lru_cache(maxsize=1024)
def _shapes(footprint: str) -> np.ndarray:
    """The footprint in each facing, then a single space."""
    shapes = np.zeros(5, SHAPE)
    seen = []
    for shape, letters in zip(
        shapes, [*(_turned(footprint, turns) for turns in range(4)), _turned("#", 0)], strict=True
    ):
        rows, columns = np.nonzero(letters == "#")
        seen.append(((rows - rows.min()) * ROW_STEP + columns - columns.min()).tolist())
        shape["size"], shape["height"] = len(rows), np.ptp(rows) + 1
        shape["first_facing"] = seen.index(seen[-1])
        shape["offset"][: len(rows)] = seen[-1]
    return shapes


def _new_terrain(components: Components) -> tuple[str, int]:
    return "".join(terrain.mark for terrain in components.terrains.values()), closed_terrains(components)


def _fill_cards(tables: Any, components: Components) -> None:
    symbols, terrain = symbol_names(components), _new_terrain(components)
    tables["card_count"] = len(components.cards)
    for index, card in enumerate(components.cards):
        deck = DECK_NAMES.index(card.deck)
        shapes = _shapes(components.footprints[card.footprint])
        tables["cards"][index] = (card.id, deck, bits(map(symbols.index, card.symbols)), shapes)
        for facing in range(4):
            tables["faces"][CARD_FACES + 4 * index + facing] = _face(card.face, facing, *terrain)
        tables["deck_cards"][deck, tables["deck_card_count"][deck]] = index
        tables["deck_card_count"][deck] += 1


def _fill_boards(tables: Any, components: Components) -> None:
    tables["board_count"] = len(components.boards)
    for index, (name, board) in enumerate(components.boards.items()):
        top_right, bottom_left, bottom_right = map(bonus_names(components).index, board.bonuses)
        tables["board_id"][index] = component_id(name)
        tables["board_bonus"][index, 1:] = top_right, bottom_right, bottom_left
        for turns in range(4):
            tables["faces"][BOARD_FACES + 4 * index + turns] = _face(board.landmark, turns, *_new_terrain(components))


@once_per_components
def _component_tables(components: Components) -> np.ndarray:
    tables = np.zeros(1, TABLES)
    for fill in (_fill_cards, _fill_boards):
        fill(tables[0], components)
    return tables


def _fill_deal(tables: Any, values: dict[str, Any], components: Components, starting_cards: int) -> None:
    """S5. A larger hand (R4) is dealt from the cards that would leave the game, as far as they go."""
    usual = tables["usual_deal"] = min(values["hand_size"], starting_cards // values["players"])
    spare = starting_cards - usual * values["players"]
    sizes = hand_sizes(values["hand_size"], rulebook_of(components).in_play(values["journey"]))
    for seat, size in enumerate(sizes[: values["players"]]):
        extra = max(0, min(size - values["hand_size"], spare))
        tables["cards_dealt"][seat], spare = min(size, usual + extra), spare - extra


def _fill_settings(tables: Any, values: dict[str, Any], components: Components) -> None:
    for name in NUMBERS:
        tables[name] = values[name]
    tables["facing"][: values["players"]] = [FACINGS.index(facing) for facing in values["facing"]]
    for name in ("matriarch_cards", "lion_cards"):
        tables[name][1:TIERS] = [values[f"{name}_{deck}"] for deck in range(1, TIERS)]
    sizes = (
        tables["deck_card_count"] + tables["matriarch_cards"] + tables["lion_cards"] + tables["new_cards"].sum(axis=1)
    )
    tables["tier_end"] = np.cumsum([values["support_cards"], *sizes[1:TIERS]])
    _fill_deal(tables, values, components, int(sizes[STARTING]))
    tables["layout_is_fixed"] = values["layout"] is not None
    for slot, (board, turns) in enumerate(values["layout"] or ()):
        tables["fixed_board"][slot], tables["fixed_turns"][slot] = list(components.boards).index(board), turns


def build_tables(setup: Setup) -> np.ndarray:
    tables = aligned_zeros(1, TABLES)
    tables.view(np.uint8)[:] = _component_tables(setup.components).view(np.uint8)
    journey = geometry(setup.components.journeys[setup.settings.journey])
    for name, value in journey.fields.items():
        tables[0][name] = value
    for half, picture in enumerate(journey.destination_faces):
        tables[0]["faces"][DESTINATION_FACE + half] = _face(picture, 0)
    for fill in (fill_expansion, _fill_settings):
        fill(tables[0], setup.settings.resolved(), setup.components)
    return tables
