"""The codes and records of the rule language, which docs/reference/rule-language.md defines (R1 to R9).

`setup/language` finds each code by its word, in capitals.
"""

from tembo_sim.engine.jit.memory import record_dtype
from tembo_sim.games.tembo.rules.limits import MAX_PARTS, MAX_SAVANNA_CARDS, MAX_TERRAINS

# Triggers. Those up to AT_LANDMARK concern one card, so a card's own rule fires only if that card is the one.
AT_DRAW, AT_CARD, AT_BUILD, AT_PLACE, AT_COVER, AT_TREE, AT_LANDMARK = range(7)
AT_SETUP, AT_ROUND, AT_TURN, AT_TURN_END, AT_DECK, AT_SPECIAL, AT_EVENT, AT_TOKEN = range(7, 15)
AT_MATRIARCH, AT_DOUBLE, AT_REACH, AT_CHASE, AT_TAKEN, AT_CAUGHT, AT_STARVING, AT_ARRIVE, AT_WAKE = range(15, 24)
DREW_SAVANNA, DREW_MATRIARCH, DREW_LION, DREW_NEW_KIND = range(4)  # the subjects of AT_DRAW

# The *terms*: the rule numbers that can change during a game.
RICH = 0  # plus a colour
WATER_GAIN, ROUGH_COST, NO_PAW, NO_ROTATE, PAW_COST, HAND_SIZE, MAX_ENERGY, MATRIARCH_COST, DOUBLE_COST = range(4, 13)
TOKEN_ENERGY, TOKEN_GAIN, ALL_GAIN, OTHER_GAIN, TAKE_GAIN, TAKE_LOSS, STEP_GAIN, SOLO_GAIN = range(13, 21)
LION_TOLL, CHASE_ON_STANDING, CAUGHT_ON_ENTRY, LION_SPEED, LION_TAKES, LIONS_TO_CATCH = range(21, 27)
LANDMARKS_NEEDED, TREES_REGROW, RETURN_RESTED, IGNORE_ROUGH, FREE_ROTATION = range(27, 32)
NO_BUILD, NO_PLACE, NO_SINGLES, NO_TOKENS, BUILD_RANGE, HERD_REACH, MATRIARCH_REACH = range(32, 39)
TERRAIN_COST = 39  # plus a new terrain's number
TERMS = TERRAIN_COST + MAX_TERRAINS
IMPASSABLE = 99  # as a terrain's cost

# Verbs. The first three change terms, and the next three a counter.
SET, ADD, MULTIPLY, SET_COUNTER, ADD_COUNTER, MULTIPLY_COUNTER = range(6)
GAIN_ENERGY, LOSE_ENERGY, SET_ENERGY, GAIN_TOKEN, LOSE_TOKEN, LAY, RAISE = range(6, 13)
REST, TIRE, LOSE_ELEPHANT, ADD_ELEPHANT = range(13, 17)  # for each player that is a target
WAKE, CALM, PUSH, RELEASE, REMOVE = range(17, 22)  # for each predator that is a target
DRAW, REDRAW, REDRAW_SAVANNA, DISCARD, GIVE_CARD, TAKE_CARD, BURN, PEEK, CANCEL = range(22, 31)
STEP, RECALL, ROTATE, EXTRA_TURN, SKIP_TURN, ROLL, LEAD, REMOVE_PIECE, WIN, LOSE_GAME, COST, NOTHING = range(31, 43)

# A target is a bit for each seat, predator, colour or piece, or one of these.
POOREST, ACTIVE, OTHERS, NEXT, CHOSEN, NEAREST = range(-6, 0)

LESS, EQUAL, MORE = 1, 2, 4  # a comparison holds for the sum of some of these
AUTOMATIC, FREE, ACTION = range(3)  # how a rule is used
A_CARD, A_PLAYER, ANOTHER_PLAYER, THEIR_CARD, A_PREDATOR, A_COLOUR = (1 << bit for bit in range(6))  # what is chosen
UNLIMITED = NO_TILE = NO_ABILITY = -1

# counter * times // divisor + plus. `subject` tells apart the counters of one kind.
AMOUNT = record_dtype(*((name, "i2") for name in ("counter", "subject", "times", "divisor", "plus")))
COMPARISON = record_dtype(("left", AMOUNT), ("right", AMOUNT), ("holds_if", "i1"), ("is_alternative", "i1"))
CONDITION = record_dtype(("count", "i2"), ("comparisons", COMPARISON, (MAX_PARTS,)))
EFFECT = record_dtype(("terms", "i8"), ("verb", "i2"), ("target", "i2"), ("counter", "i2"), ("amount", AMOUNT))

RULE = record_dtype(
    *((name, "i4") for name in ("when", "until", "per")),  # a bit for each trigger; a modifier has no `when`
    ("subjects", "i8"),
    ("steered", "i8"),  # for the bots: see setup/goals.py
    ("writes_ledger", "i8"),  # and setup/ledger.py
    ("cards", "i8", (MAX_SAVANNA_CARDS // 64,)),
    *((name, "i2") for name in ("is_about_cards", "tile", "seats", "is_personal", "is_modifier")),
    *((name, "i2") for name in ("uses", "per_player", "every")),
    *((name, "i2") for name in ("use", "ability", "chooses", "partner", "pays_tokens", "effect_count")),
    ("condition", CONDITION),
    ("price", CONDITION),  # what it takes to be able to pay; the paying is the first of the effects
    ("effects", EFFECT, (2 * MAX_PARTS,)),
)
