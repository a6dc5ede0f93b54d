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
from tembo_sim.games.tembo.rules.state import (
    BONUS_NAMES,
    DECK_NAMES,
    EFFECT_NAMES,
    FACE,
    NUMBERS,
    SHAPE,
    STARTING,
    TABLES,
    TIERS,
    TRIGGER_NAMES,
    UNLIMITED,
)
from tembo_sim.games.tembo.setup.components import Components
from tembo_sim.games.tembo.setup.journey import geometry
from tembo_sim.games.tembo.setup.memoising import once_per_components

_SYMBOLS = ("none", "paw", "rotate")


def _turned(picture: str, turns: int) -> np.ndarray:
    """M6: a picture's letters after some quarter turns clockwise."""
    return np.rot90(np.array([list(line) for line in picture.split("/")]), -turns)


@lru_cache(maxsize=4096)
def _face(picture: str, turns: int) -> np.ndarray:
    terrain = [TERRAIN_LETTERS.index(letter) for letter in _turned(picture, turns).flat]

    def spots(kind: int) -> int:
        return sum(1 << spot for spot, found in enumerate(terrain) if found == kind)

    trees = [spots(TREE + colour) for colour in range(len(COLOURS))]
    return np.array((511 - spots(NO_SPACE), spots(WATER), spots(ROUGH), spots(PURPLE), trees, terrain + [0] * 7), FACE)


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


def _fill_cards(tables: Any, components: Components) -> None:
    tables["card_count"] = len(components.cards)
    for index, card in enumerate(components.cards):
        deck = DECK_NAMES.index(card.deck)
        shapes = _shapes(components.footprints[card.footprint])
        tables["cards"][index] = (card.id, deck, _SYMBOLS.index(card.symbol), shapes)
        for facing in range(4):
            tables["faces"][CARD_FACES + 4 * index + facing] = _face(card.face, facing)
        tables["deck_cards"][deck, tables["deck_card_count"][deck]] = index
        tables["deck_card_count"][deck] += 1


def _fill_boards(tables: Any, components: Components) -> None:
    tables["board_count"] = len(components.boards)
    for index, (name, board) in enumerate(components.boards.items()):
        top_right, bottom_left, bottom_right = map(BONUS_NAMES.index, board.bonuses)
        tables["board_id"][index] = component_id(name)
        tables["board_bonus"][index, 1:] = top_right, bottom_right, bottom_left
        for turns in range(4):
            tables["faces"][BOARD_FACES + 4 * index + turns] = _face(board.landmark, turns)


def _effect(source: Any) -> tuple[int, int]:
    is_switch = source.effect in ("no_paw", "no_rotate")
    return EFFECT_NAMES.index(source.effect), 1 if is_switch else source.amount


def _fill_effects(tables: Any, components: Components) -> None:
    tables["event_count"] = len(components.events)
    for index, (name, event) in enumerate(components.events.items()):
        tables["event_tiles"][index] = (component_id(name), *_effect(event))
    card_index = {card.id: index for index, card in enumerate(components.cards)}
    tables["house_rule_count"] = len(components.house_rules)
    for index, rule in enumerate(components.house_rules):
        trigger = TRIGGER_NAMES.index(rule.when)
        card = 0 if rule.card is None else card_index[rule.card]
        tables["house_rules"][index] = (trigger, *_effect(rule), UNLIMITED if rule.uses is None else rule.uses, card)
        tables["triggers"] |= 1 << trigger


@once_per_components
def _component_tables(components: Components) -> np.ndarray:
    tables = np.zeros(1, TABLES)
    for fill in (_fill_cards, _fill_boards, _fill_effects):
        fill(tables[0], components)
    return tables


def _fill_settings(tables: Any, values: dict[str, Any], components: Components) -> None:
    for name in NUMBERS:
        tables[name] = values[name]
    tables["facing"][: values["players"]] = [FACINGS.index(facing) for facing in values["facing"]]
    tables["terms"][:6] = [*(values[f"{c}_energy"] for c in COLOURS), values["water_gain"], values["rough_cost"]]
    for name in ("matriarch_cards", "lion_cards"):
        tables[name][1:TIERS] = [values[f"{name}_{deck}"] for deck in range(1, TIERS)]
    sizes = tables["deck_card_count"] + tables["matriarch_cards"] + tables["lion_cards"]
    tables["tier_end"] = np.cumsum([values["support_cards"], *sizes[1:TIERS]])
    tables["cards_dealt"] = min(values["hand_size"], sizes[STARTING] // values["players"])  # S5
    tables["layout_is_fixed"] = values["layout"] is not None
    for slot, (board, turns) in enumerate(values["layout"] or ()):
        tables["fixed_board"][slot], tables["fixed_turns"][slot] = list(components.boards).index(board), turns


def build_tables(setup: Setup) -> np.ndarray:
    tables = aligned_zeros(1, TABLES)
    tables.view(np.uint8)[:] = _component_tables(setup.components).view(np.uint8)
    _fill_settings(tables[0], setup.settings.resolved(), setup.components)
    journey = geometry(setup.components.journeys[setup.settings.journey])
    for name, value in journey.fields.items():
        tables[0][name] = value
    for half, picture in enumerate(journey.destination_faces):
        tables[0]["faces"][DESTINATION_FACE + half] = _face(picture, 0)
    return tables
