"""Tembo's records: the tables made from a set-up, a game's state, and a list of moves."""

from tembo_sim.engine.core.rules import moves_dtype
from tembo_sim.engine.jit.memory import record_dtype
from tembo_sim.games.tembo.rules.grid import AREAS, CELLS, COLOUR_COUNT, FACES, ROWS, SAVANNA_AREAS
from tembo_sim.games.tembo.rules.language import EFFECT, RULE, TERMS
from tembo_sim.games.tembo.rules.limits import (
    MAX_ABILITIES,
    MAX_ABILITY_MOVES,
    MAX_BOARDS,
    MAX_COUNTERS,
    MAX_ELEPHANTS,
    MAX_EVENTS,
    MAX_HAND,
    MAX_NEW_CARD_KINDS,
    MAX_NEW_CARDS,
    MAX_PIECES,
    MAX_PLAYERS,
    MAX_PREDATORS,
    MAX_RULES,
    MAX_SAVANNA_CARDS,
    MAX_SPECIAL_CARDS,
)

WON, STARVED, OUT_OF_CARDS, CAUGHT, WIPED_OUT, BY_RULE = range(6)
REORIENTING, ACTING, STEPPING, DOUBLING, OVER, OFFERING = range(6)  # the phase: what is being decided
TURN_DUE, BEFORE_ACTION, AFTER_ACTION, TURN_ENDED = range(4)  # the stage of the turn
BY_MATRIARCH, BY_DOUBLE, BY_REORIENTING, BY_EFFECT = range(4)  # what took the last energy

# In a deck or a hand, a Savanna card is its index in the components; these come after, and then each new kind.
MATRIARCH_CARD, LION_CARD, HIDDEN, NEW_CARD = range(MAX_SAVANNA_CARDS, MAX_SAVANNA_CARDS + 4)
NO_CARD = -1
MAX_DECK = MAX_SAVANNA_CARDS + MAX_SPECIAL_CARDS + MAX_NEW_CARDS
DECK_NAMES = ("support", "I", "II", "III", "starting")  # the first four are the tiers of the stack, from the top
TIERS, STARTING, DECKS = 4, 4, 5
KNOWN_SAVANNA = 8  # added to a hand card's deck once the table can tell that it is no Matriarch card
FACE_UP = 16  # and this once the table has seen which card it is

PAW, ROTATE = 1, 2  # bits of a card's symbols; new symbols follow
ALL, OTHER, TAKE, STEP_BONUS, NEW_BONUS = range(5)
BONUS_NAMES = ("all", "other", "take", "step")
ON_ENERGY, ON_REST, ON_ROTATION, ON_PLACING = range(4)  # what a token is spent on
AS_THE_LIONS = -1  # a predator's trait that follows the term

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
CARD = record_dtype(("id", "i8"), ("deck", "i1"), ("symbols", "i2"), ("shape", SHAPE, (5,)))  # by facing, then SINGLE
EVENT = record_dtype(("id", "i8"), ("effect", EFFECT))
PREDATOR = record_dtype(*((name, "i1") for name in ("start", "speed", "takes", "catches", "lion_cards")))
PIECE = record_dtype(("start", "i2"), ("is_led", "i1"), ("follows_placements", "i1"))
COUNTER = record_dtype(*((name, "i1") for name in ("start", "most", "per_player")))

# Settings that the kernels read under their own names. The others are terms.
NUMBERS = (
    *("players", "elephants", "rested", "start_energy", "support_tokens", "lifelines", "reorient_cost"),
    *("events", "reorient", "table_talk"),
)

TABLES = record_dtype(
    *((name, "i2") for name in NUMBERS),
    ("facing", "i1", (MAX_PLAYERS,)),
    *((name, "i1", (TERMS,)) for name in ("terms", "lowest_terms", "highest_terms")),
    # The journey
    ("slots", "i2"),
    ("start_cell", "i2"),
    ("lions", "i2"),  # and other predators
    ("lions_at_start", "i2"),  # a bit for each
    ("predators", PREDATOR, (MAX_PREDATORS,)),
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
    ("new_kinds", "i2"),
    ("new_card_id", "i8", (MAX_NEW_CARD_KINDS,)),
    ("new_cards", "i1", (DECKS, MAX_NEW_CARD_KINDS)),
    ("usual_deal", "i2"),  # to a seat that no rule gives another hand size
    ("cards_dealt", "i2", (MAX_PLAYERS,)),
    # Events, and what an expansion adds
    ("event_count", "i2"),
    ("event_tiles", EVENT, (MAX_EVENTS,)),
    ("triggers", "i4"),  # a bit for each trigger that some rule names
    *((name, "i2") for name in ("rule_count", "ability_count", "piece_count", "pieces_at_start", "counter_count")),
    ("is_expanded", "i2"),  # whether there is more to play than the published rules and tiles
    ("changes_terms", "i2"),  # whether a rule does
    ("limits_moves", "i2"),  # whether legal moves depend on more than the published terms
    ("shelters", "i2"),  # a bit for each terrain
    ("closed_terrains", "i2"),  # and for each that is always impassable
    ("pieces", PIECE, (MAX_PIECES,)),
    ("counters", COUNTER, (MAX_COUNTERS,)),
    ("abilities", "i1", (MAX_ABILITIES,)),  # each one's rule
    ("listed_abilities", "i1", (MAX_ABILITIES,)),  # their numbers, in the order in which their moves are listed
    # For the bots
    ("has_other_lions", "i2"),  # whether predators can differ from the published ones in how they move or catch
    ("counters_matter", "i2"),  # a bit for each of the designer's counters that some rule acts on
    ("counters_in_amounts", "i2"),  # and for each that sets the size of an effect
    ("die_matters", "i2"),
    ("gives_tokens", "i2"),  # whether some rule does
    ("needs_lookahead", "i2"),  # whether moves can have results that the networks are not told of
    ("ledger_counters", "i2"),  # a bit for each counter in the ledger (setup/ledger.py),
    ("ledger_terms", "i8"),  # and for each term
    ("goals", "i8"),  # a bit for each rule that is a side goal,
    ("aims", "i8"),  # for each of those that is about more than the time,
    ("endings", "i8"),  # and for each of those that ends the game
    ("rules", RULE, (MAX_RULES,)),
)

MAX_HERD = MAX_ELEPHANTS * MAX_PLAYERS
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
    ("lions_in_play", "i1"),  # a bit for each
    ("lion_area", "i1", (MAX_PREDATORS,)),
    ("lion_stands", "i1", (MAX_PREDATORS,)),
    ("board", "i1", (MAX_BOARDS,)),
    ("board_turns", "i1", (MAX_BOARDS,)),
    ("dealt_turns", "i1", (MAX_BOARDS,)),
    ("bonus", "i1", (SAVANNA_AREAS,)),
    ("face", "i2", (AREAS,)),
    ("covered", "i2", (AREAS,)),  # spots
    ("terms", "i1", (TERMS,)),  # in force now, for the active player
    # What the turn still holds
    *((name, "i2") for name in ("stage", "steps", "refilling", "extra_cards", "extra_turns", "skipped_turns")),
    ("card", "i2"),  # the Savanna card that is being played
    ("unresolved", "i2"),  # the card that has just been drawn
    ("unresolved_back", "i2"),  # its `hand_back`
    ("triggers", "i4"),  # those that rules are waiting for
    ("uses_events", "i2"),
    ("events_revealed", "i2"),
    ("event_stack", "i2", (MAX_EVENTS,)),
    ("cards_drawn", "i2"),
    ("matriarchs_left", "i2", (DECKS,)),  # not yet drawn; in a view, not yet seen
    ("lions_left", "i2", (DECKS,)),
    ("deck", "i2", (MAX_DECK,)),
    # Tallies, for the row
    ("decisions", "i4"),
    *((name, "i2") for name in ("turns", "builds", "placements", "discards", "trees_eaten")),
    *((name, "i2") for name in ("matriarch_actions", "doubles", "lost_to_lions", "starved_by")),
    ("tokens_spent", "i2", (4,)),
    ("visit_turn", "i2", (MAX_BOARDS,)),  # in the order of the visits
    ("herd_count", "i2"),
    ("herd", HERD_MEMBER, (MAX_HERD,)),  # the elephants, a space at a time
    ("lasting_terms", "i1", (MAX_PLAYERS, TERMS)),  # before tiles and modifiers
    # What only an expansion uses
    ("dice", "i8"),  # the key of the die's rolls
    ("rolls", "i4"),
    *((name, "i2") for name in ("die", "round", "round_is_due", "tier", "cards_seen")),
    *((name, "i2") for name in ("spaces", "taken", "here")),  # of the last placement, chase, and build or placement
    *((name, "i2") for name in ("chosen_card", "chosen_seat", "chosen_thing", "their_card")),
    *((name, "i2") for name in ("pieces_in_play", "pieces_led")),  # a bit for each
    ("piece_cell", "i2", (MAX_PIECES,)),
    ("counters", "i1", (MAX_COUNTERS, MAX_PLAYERS)),  # the team's is under seat 0
    ("new_cards_left", "i1", (DECKS, MAX_NEW_CARD_KINDS)),
    ("offers", "i2", (MAX_ABILITIES,)),  # how often each has been triggered and not yet answered
    ("offered", "i2"),  # the one being answered
    ("counted_modifiers", "i8"),  # those that have been in force in this turn
    ("fired", "i2", (MAX_RULES,)),
    ("used", "i1", (MAX_RULES, MAX_PLAYERS)),  # towards `uses`; under seat 0 unless they are per player
    ("occasions", "i1", (MAX_RULES,)),  # towards `every`
    ("in_force_for", "i1", (MAX_RULES,)),  # the seats for which a change lasts `until` something
)
STATE_SIZE = STATE.itemsize

_SPACES = 9 * SAVANNA_AREAS + 4
_BUILDS_A_CARD = 4 * (SAVANNA_AREAS - MAX_BOARDS) * (MAX_PLAYERS - 1)
MAX_MOVES = MAX_HAND * (_BUILDS_A_CARD + 5 * _SPACES) + _SPACES + 3 + MAX_ABILITY_MOVES + 8  # written eight at a time
MOVES = moves_dtype(MAX_MOVES)
