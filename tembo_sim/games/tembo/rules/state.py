"""Tembo's records: the tables made from a set-up, a game's state, and a list of moves."""

from tembo_sim.engine.core.rules import moves_dtype
from tembo_sim.engine.jit.memory import record_dtype
from tembo_sim.games.tembo.rules.grid import AREAS, CELLS, COLOUR_COUNT, FACES, ROWS, SAVANNA_AREAS
from tembo_sim.games.tembo.rules.limits import (
    MAX_BOARDS,
    MAX_EVENTS,
    MAX_HAND,
    MAX_HOUSE_RULES,
    MAX_PLAYERS,
    MAX_SAVANNA_CARDS,
    MAX_SPECIAL_CARDS,
)

WON, STARVED, OUT_OF_CARDS, CAUGHT, WIPED_OUT = range(5)
REORIENTING, ACTING, STEPPING, DOUBLING, OVER = range(5)  # the phase: what is being decided
BY_MATRIARCH, BY_DOUBLE, BY_REORIENTING, BY_EFFECT = range(4)  # what took the last energy

# In a deck or a hand, a Savanna card is its index in the components; these come after.
MATRIARCH_CARD, LION_CARD, HIDDEN = range(MAX_SAVANNA_CARDS, MAX_SAVANNA_CARDS + 3)
MAX_DECK = MAX_SAVANNA_CARDS + MAX_SPECIAL_CARDS
DECK_NAMES = ("support", "I", "II", "III", "starting")  # the first four are the tiers of the stack, from the top
TIERS, STARTING, DECKS = 4, 4, 5
KNOWN_SAVANNA = 8  # added to a hand card's deck once the table can tell that it is no Matriarch card

PLAIN, PAW, ROTATE = range(3)
ALL, OTHER, TAKE, STEP_BONUS = range(4)
BONUS_NAMES = ("all", "other", "take", "step")
ON_ENERGY, ON_REST, ON_ROTATION, ON_PLACING = range(4)  # what a token is spent on

# Effects. The persistent ones come first, and index the *terms*: the rule numbers that can change during a game.
RICH = 0  # plus a colour
WATER_GAIN, ROUGH_COST, NO_PAW, NO_ROTATE, TERMS = range(4, 9)
LAY = TERMS  # plus a colour
RAISE_TREES, TIRE, REST, LOSE_TOKEN, GAIN_TOKEN, LOSE_ELEPHANT, CALM_LIONS, GAIN_ENERGY, LOSE_ENERGY = range(12, 21)
COST, WAKE = 21, 22  # WAKE plus a lion
EFFECT_NAMES = (
    *("rich_green", "rich_red", "rich_brown", "rich_blue", "water", "rough", "no_paw", "no_rotate"),
    *("lay_green", "lay_red", "lay_brown", "lay_blue", "raise_trees", "tire", "rest", "lose_token", "gain_token"),
    *("lose_elephant", "calm_lions", "gain_energy", "lose_energy", "cost", "wake_lioness", "wake_lion"),
)
AT_SETUP, AT_BUILD, AT_LANDMARK, AT_MATRIARCH, AT_DOUBLE, AT_CHASE, AT_CARD = range(7)
TRIGGER_NAMES = ("setup", "build", "landmark", "matriarch", "double", "chase", "card")
UNLIMITED = -1

STAYS = 4  # a lion's heading when no step helps; otherwise its compass number less one
UNREACHABLE = 99  # a distance in areas

FACE = record_dtype(
    *((name, "i2") for name in ("spaces", "water", "rough", "purple")),
    ("trees", "i2", (COLOUR_COUNT,)),
    ("terrain", "i1", (16,)),
)
SHAPE = record_dtype(
    ("size", "i1"),
    ("height", "i1"),
    ("first_facing", "i1"),  # the first facing in which the footprint has this shape
    ("offset", "i2", (9,)),  # of each cell from the top left of the box
)
CARD = record_dtype(("id", "i8"), ("deck", "i1"), ("symbol", "i1"), ("shape", SHAPE, (5,)))  # by facing, then SINGLE
EVENT = record_dtype(("id", "i8"), ("effect", "i2"), ("amount", "i2"))
HOUSE_RULE = record_dtype(*((name, "i4") for name in ("trigger", "effect", "amount", "uses", "card")))

# Settings that the kernels read under their own names.
NUMBERS = (
    *("players", "elephants", "rested", "start_energy", "max_energy", "hand_size", "support_tokens", "lifelines"),
    *("matriarch_cost", "double_cost", "reorient_cost", "paw_cost", "token_energy", "token_gain", "lion_toll"),
    *("all_gain", "other_gain", "take_gain", "take_loss", "step_gain", "solo_gain"),
    *("events", "reorient", "table_talk", "chase_on_standing", "caught_on_entry"),
)

TABLES = record_dtype(
    *((name, "i2") for name in NUMBERS),
    ("facing", "i1", (MAX_PLAYERS,)),
    ("terms", "i2", (TERMS,)),
    # The journey
    ("slots", "i2"),
    ("start_cell", "i2"),
    ("lions", "i2"),
    ("lion_start", "i1", (2,)),
    ("area_cell", "i2", (AREAS,)),  # its top left cell; 0 if the map has no such area
    ("site", "i2", (CELLS,)),
    ("area_distance", "i1", (SAVANNA_AREAS, AREAS)),  # L2, from a savanna area to any area
    ("lion_heading", "i1", (SAVANNA_AREAS, AREAS)),
    ("area_toward", "i1", (SAVANNA_AREAS, STAYS + 1)),  # by heading; itself where there is no savanna
    # Boards
    ("board_count", "i2"),
    ("board_id", "i8", (MAX_BOARDS,)),
    ("board_bonus", "i1", (MAX_BOARDS, 4)),  # by corner, unturned
    ("layout_is_fixed", "i1"),
    ("fixed_board", "i1", (MAX_BOARDS,)),
    ("fixed_turns", "i1", (MAX_BOARDS,)),
    # Cards
    ("card_count", "i2"),
    ("cards", CARD, (MAX_SAVANNA_CARDS,)),
    ("faces", FACE, (FACES,)),
    ("deck_cards", "i2", (DECKS, MAX_SAVANNA_CARDS)),
    ("deck_card_count", "i2", (DECKS,)),
    ("matriarch_cards", "i2", (DECKS,)),
    ("lion_cards", "i2", (DECKS,)),
    ("tier_end", "i2", (TIERS,)),  # where in the stack each tier ends
    ("cards_dealt", "i2"),  # to each seat
    # Events and house rules
    ("event_count", "i2"),
    ("event_tiles", EVENT, (MAX_EVENTS,)),
    ("triggers", "i2"),  # a bit for each trigger that some house rule has
    ("house_rule_count", "i2"),
    ("house_rules", HOUSE_RULE, (MAX_HOUSE_RULES,)),
)

MAX_HERD = 40 * MAX_PLAYERS
HERD_MEMBER = record_dtype(("cell", "i2"), ("seat", "i1"), ("elephants", "i1"))

STATE = record_dtype(
    # Rows of cells
    ("empty", "i8", (ROWS,)),  # P1: spaces that nothing covers
    ("rough", "i8", (ROWS,)),
    ("near", "i8", (ROWS,)),  # cells adjacent to the herd, or under it
    # Sets of areas, and of Savanna cards
    ("unbuilt", "i8"),
    ("herd_areas", "i8"),
    ("drawn", "i8", (MAX_SAVANNA_CARDS // 64,)),  # in a view: those that the seat has seen
    *((name, "i2") for name in ("phase", "outcome", "seat", "first_seat", "energy", "tokens", "lifelines")),
    ("held_back", "i2"),  # P4.1: the active player's rested elephants that cannot be placed in this turn
    ("may_rotate", "i2"),  # a token was spent on it in this turn
    ("standees", "i2"),  # a bit for each colour that stands
    ("standees_in_play", "i2"),
    ("visited", "i2"),  # a bit for each slot
    ("matriarch", "i2"),  # her cell
    ("near_top", "i2"),  # no row of `near` outside these has a bit set
    ("near_bottom", "i2"),
    *((name, "i2", (MAX_PLAYERS,)) for name in ("rested", "tired", "on_map", "hand_count")),
    ("hand", "i2", (MAX_PLAYERS, MAX_HAND)),
    ("hand_back", "i1", (MAX_PLAYERS, MAX_HAND)),  # the deck that each card came from, which everyone can see
    ("lion_area", "i1", (2,)),
    ("lion_stands", "i1", (2,)),
    ("board", "i1", (MAX_BOARDS,)),
    ("board_turns", "i1", (MAX_BOARDS,)),
    ("dealt_turns", "i1", (MAX_BOARDS,)),
    ("bonus", "i1", (SAVANNA_AREAS,)),
    ("face", "i2", (AREAS,)),
    ("covered", "i2", (AREAS,)),  # spots
    ("terms", "i2", (TERMS,)),  # in force now
    ("lasting_terms", "i2", (TERMS,)),  # in force where no tile says otherwise
    ("house_rule_uses", "i4", (MAX_HOUSE_RULES,)),
    ("uses_events", "i2"),
    ("events_revealed", "i2"),
    ("event_stack", "i2", (MAX_EVENTS,)),
    ("cards_drawn", "i2"),
    ("matriarchs_left", "i2", (DECKS,)),  # not yet drawn; in a view, not yet seen
    ("lions_left", "i2", (DECKS,)),
    ("deck", "i2", (MAX_DECK,)),
    # Tallies, for the row
    *((name, "i2") for name in ("turns", "decisions", "builds", "placements", "discards", "trees_eaten")),
    *((name, "i2") for name in ("matriarch_actions", "doubles", "lost_to_lions", "starved_by")),
    ("tokens_spent", "i2", (4,)),
    ("visit_turn", "i2", (MAX_BOARDS,)),  # in the order of the visits
    ("herd_count", "i2"),
    ("herd", HERD_MEMBER, (MAX_HERD,)),  # the elephants, a space at a time
)
STATE_SIZE = STATE.itemsize

_SPACES = 9 * SAVANNA_AREAS + 4
_BUILDS_A_CARD = 4 * (SAVANNA_AREAS - MAX_BOARDS) * (MAX_PLAYERS - 1)
MAX_MOVES = MAX_HAND * (_BUILDS_A_CARD + 5 * _SPACES) + _SPACES + 3 + 8  # the list is written eight at a time
MOVES = moves_dtype(MAX_MOVES)
