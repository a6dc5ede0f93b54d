"""The language's fixed words: each one's code in the kernels, and how it reads in a sentence."""

from dataclasses import dataclass

from tembo_sim.games.tembo.rules import conditions as counters
from tembo_sim.games.tembo.rules import language as codes
from tembo_sim.games.tembo.rules.grid import COLOURS
from tembo_sim.games.tembo.rules.limits import MAX_BOARDS, MAX_COUNT, MAX_ELEPHANTS, MAX_HAND, MAX_PREDATORS


@dataclass(frozen=True)
class Trigger:
    code: int
    says: str  # {} stands for its subjects
    noun: str  # after "per" or "until the next"
    subjects: str = ""  # the kind of name that may follow it
    any_subject: str = ""


@dataclass(frozen=True)
class Counter:
    code: int
    says: str
    says_if_zero: str = ""  # only for one that is 0 or 1, and then both are clauses
    subject: int = 0
    most: int = MAX_COUNT  # of a counter that rules can change


@dataclass(frozen=True)
class Number:
    """One or several terms. Its range is None if a setting of its name gives that, and its usual value."""

    terms: tuple[int, ...]
    says: str
    says_if_off: str = ""  # only for a switch, and then both are clauses
    usual: int | None = None
    lowest: int = 0
    highest: int = 1


@dataclass(frozen=True)
class Verb:
    """In `says`, {who} is the target, {n} the amount, {s} the amount's plural, and a|b agrees with the target."""

    code: int
    says: str
    targets: str = ""  # the kind of name that may follow it
    usual_target: str = ""  # without one, it must be named

    @property
    def takes_amount(self) -> bool:
        return "{n}" in self.says


TRIGGERS = {
    "setup": Trigger(codes.AT_SETUP, "at the start of the game", "game"),
    "round": Trigger(codes.AT_ROUND, "at the start of a round", "round"),
    "turn": Trigger(codes.AT_TURN, "at the start of a turn", "turn"),
    "turn_end": Trigger(codes.AT_TURN_END, "at the end of a turn", "end of a turn"),
    "card": Trigger(codes.AT_CARD, "when {card} is built or placed", "card played"),
    "build": Trigger(codes.AT_BUILD, "when {card} is built on {}", "build", "bonuses", "any area"),
    "place": Trigger(codes.AT_PLACE, "when {card} is played for a placement", "placement"),
    "cover": Trigger(codes.AT_COVER, "when {} is covered", "space covered", "terrains", "a space"),
    "tree": Trigger(codes.AT_TREE, "when {} is eaten", "tree eaten", "trees", "a tree"),
    "landmark": Trigger(codes.AT_LANDMARK, "when {} is visited", "landmark", "boards", "a landmark"),
    "reach": Trigger(codes.AT_REACH, "when the herd reaches {}", "piece reached", "pieces", "a piece"),
    "arrive": Trigger(codes.AT_ARRIVE, "when the herd reaches the Destination", "arrival"),
    "token": Trigger(codes.AT_TOKEN, "when a token is spent", "token spent"),
    "matriarch": Trigger(codes.AT_MATRIARCH, "at a Matriarch action", "Matriarch action"),
    "double": Trigger(codes.AT_DOUBLE, "at a double", "double"),
    "draw": Trigger(codes.AT_DRAW, "when {} is drawn", "card drawn", "draws", "{any_card}"),
    "special": Trigger(codes.AT_SPECIAL, "when {} is drawn", "special card", "special_cards", "a special card"),
    "deck": Trigger(codes.AT_DECK, "when {} begins", "deck", "decks", "a deck"),
    "event": Trigger(codes.AT_EVENT, "when {} fires", "Event tile", "events", "an Event tile"),
    "wake": Trigger(codes.AT_WAKE, "when {} is activated", "activation", "predators", "a predator"),
    "chase": Trigger(codes.AT_CHASE, "when {} takes elephants", "chase", "predators", "a predator"),
    "taken": Trigger(codes.AT_TAKEN, "when a predator takes {}", "piece taken", "pieces", "a piece"),
    "caught": Trigger(codes.AT_CAUGHT, "when the Matriarch is about to be caught", "near catch"),
    "starving": Trigger(codes.AT_STARVING, "when energy falls to 0", "fall to 0 energy"),
}

COUNTERS = {
    "energy": Counter(counters.ENERGY, "energy"),
    "tokens": Counter(counters.TOKENS, "the number of tokens"),
    "turn": Counter(counters.TURN, "the turn's number"),
    "round": Counter(counters.ROUND, "the round's number"),
    "deck": Counter(counters.DECK, "the current deck"),
    "cards_left": Counter(counters.CARDS_LEFT, "the number of cards left to draw"),
    "players": Counter(counters.PLAYERS, "the number of players"),
    "standees": Counter(counters.STANDEES, "the number of standees that stand"),
    "die": Counter(counters.DIE, "the last roll of the die"),
    "team_rested": Counter(counters.TEAM_RESTED, "the number of the team's rested elephants"),
    "seat": Counter(counters.SEAT, "the player's seat"),
    "rested": Counter(counters.RESTED, "the number of the player's rested elephants"),
    "tired": Counter(counters.TIRED, "the number of the player's tired elephants"),
    "on_map": Counter(counters.ON_MAP, "the number of the player's elephants on the map"),
    "elephants": Counter(counters.ELEPHANTS, "the number of the player's elephants"),
    "placeable": Counter(counters.PLACEABLE, "the number of elephants that the player may place"),
    "hand": Counter(counters.HAND, "the number of cards in the player's hand"),
    "holds_matriarch": Counter(
        counters.HOLDS_MATRIARCH, "the player holds a Matriarch card", "the player holds no Matriarch card"
    ),
    "landmarks": Counter(counters.LANDMARKS, "the number of landmarks visited"),
    "landmarks_left": Counter(counters.LANDMARKS_LEFT, "the number of landmarks not yet visited"),
    "trees_eaten": Counter(counters.TREES_EATEN, "the number of trees eaten"),
    "matriarch_actions": Counter(counters.MATRIARCH_ACTIONS, "the number of Matriarch actions so far"),
    "doubles": Counter(counters.DOUBLES, "the number of doubles so far"),
    "builds": Counter(counters.BUILDS, "the number of cards built"),
    "placements": Counter(counters.PLACEMENTS, "the number of cards played for a placement"),
    "lost_to_lions": Counter(counters.LOST_TO_LIONS, "the number of elephants lost to predators"),
    "spaces": Counter(counters.SPACES, "the number of spaces in the latest placement"),
    "taken": Counter(counters.TAKEN, "the number of elephants taken in the latest chase"),
    "herd": Counter(counters.HERD, "the number of elephants on the map"),
    "herd_areas": Counter(counters.HERD_AREAS, "the number of areas that hold the herd"),
    "lions_standing": Counter(counters.LIONS_STANDING, "the number of predators that stand"),
    "lions_here": Counter(counters.LIONS_HERE, "the number of predators where the latest build or placement was"),
    "lion_distance": Counter(counters.LION_DISTANCE, "the nearest predator's distance from the herd"),
    "lion_distance_to_matriarch": Counter(
        counters.LION_DISTANCE_TO_MATRIARCH, "the nearest predator's distance from the Matriarch"
    ),
}


def _switch(term: int, on: str, off: str, usual: int | None = 0) -> Number:
    return Number((term,), on, off, usual)


def _new_number(term: int, says: str, usual: int, lowest: int, highest: int) -> Number:
    return Number((term,), says, "", usual, lowest, highest)


NUMBERS = {
    **{
        f"{colour}_energy": Number((codes.RICH + index,), f"the energy from a {colour} tree")
        for index, colour in enumerate(COLOURS)
    },
    "water_gain": Number((codes.WATER_GAIN,), "the gain from water"),
    "rough_cost": Number((codes.ROUGH_COST,), "the cost of a rough space"),
    "paw_cost": Number((codes.PAW_COST,), "the cost of a rough space with a paw card"),
    "hand_size": Number((codes.HAND_SIZE,), "the hand size", lowest=1, highest=MAX_HAND),
    "max_energy": Number((codes.MAX_ENERGY,), "the energy limit"),
    "matriarch_cost": Number((codes.MATRIARCH_COST,), "the cost of a Matriarch action"),
    "double_cost": Number((codes.DOUBLE_COST,), "the cost of a double"),
    "token_energy": Number((codes.TOKEN_ENERGY,), "the energy that a token buys"),
    "token_gain": Number((codes.TOKEN_GAIN,), "the number of elephants that a token rests"),
    "all_gain": Number((codes.ALL_GAIN,), "the gain from the 'all' bonus"),
    "other_gain": Number((codes.OTHER_GAIN,), "the gain from the 'other' bonus"),
    "take_gain": Number((codes.TAKE_GAIN,), "the gain from the 'take' bonus"),
    "take_loss": Number((codes.TAKE_LOSS,), "the loss to the 'take' bonus"),
    "step_gain": Number((codes.STEP_GAIN,), "the gain from the 'step' bonus"),
    "solo_gain": Number((codes.SOLO_GAIN,), "a solo player's gain from a bonus"),
    "lion_toll": Number((codes.LION_TOLL,), "each player's loss when a predator meets the Matriarch"),
    "chase_on_standing": _switch(
        codes.CHASE_ON_STANDING, "a predator chases as it stands up", "a predator does not chase as it stands up", None
    ),
    "caught_on_entry": _switch(
        codes.CAUGHT_ON_ENTRY, "walking into the lions loses", "walking into the lions does not lose", None
    ),
    "lion_speed": _new_number(codes.LION_SPEED, "a lion's speed (in steps)", 1, 0, 4),
    "lion_takes": _new_number(codes.LION_TAKES, "the limit on elephants taken in a chase", MAX_COUNT, 0, MAX_COUNT),
    "lions_to_catch": _new_number(
        codes.LIONS_TO_CATCH, "the number of predators needed to catch the Matriarch", 2, 1, MAX_PREDATORS + 1
    ),
    "landmarks_needed": _new_number(
        codes.LANDMARKS_NEEDED, "the number of landmarks needed to open the Destination", MAX_BOARDS, 0, MAX_BOARDS
    ),
    "build_range": _new_number(
        codes.BUILD_RANGE, "the limit on a build's distance from the herd (in areas)", MAX_COUNT, 0, MAX_COUNT
    ),
    "herd_reach": _new_number(codes.HERD_REACH, "a placement's reach from the herd (in cells)", 1, 1, 3),
    "matriarch_reach": _new_number(codes.MATRIARCH_REACH, "the Matriarch's reach from the herd (in cells)", 1, 0, 3),
    "ignore_rough": _switch(codes.IGNORE_ROUGH, "rough terrain is ignored", "rough terrain counts"),
    "free_rotation": _switch(codes.FREE_ROTATION, "any card may be rotated", "only the usual cards may be rotated"),
    "no_paw": _switch(codes.NO_PAW, "the paw symbol does nothing", "the paw symbol works"),
    "no_rotate": _switch(codes.NO_ROTATE, "the rotate symbol does nothing", "the rotate symbol works"),
    "no_build": _switch(codes.NO_BUILD, "building is not allowed", "building is allowed"),
    "no_place": _switch(codes.NO_PLACE, "placing with a card is not allowed", "placing with a card is allowed"),
    "no_singles": _switch(codes.NO_SINGLES, "a card must place its whole footprint", "a card may place one space"),
    "no_tokens": _switch(codes.NO_TOKENS, "tokens cannot be spent", "tokens can be spent"),
    "trees_regrow": _switch(
        codes.TREES_REGROW, "the Matriarch stands the standees up", "the Matriarch leaves the standees as they are", 1
    ),
    "return_rested": _switch(
        codes.RETURN_RESTED, "elephants return from the map rested", "elephants return from the map tired"
    ),
}
# As Event tiles name them: a number, with no sign before its amount.
SETTERS = {"water": "water_gain", "rough": "rough_cost"} | {f"rich_{colour}": f"{colour}_energy" for colour in COLOURS}

VERBS = {
    "gain_energy": Verb(codes.GAIN_ENERGY, "the team gains {n} energy"),
    "lose_energy": Verb(codes.LOSE_ENERGY, "the team loses {n} energy"),
    "set_energy": Verb(codes.SET_ENERGY, "energy is set to {n} (or to the energy limit, if that is lower)"),
    "gain_token": Verb(codes.GAIN_TOKEN, "the team gains {n} token{s}"),
    "lose_token": Verb(codes.LOSE_TOKEN, "the team loses {n} token{s}"),
    "lay": Verb(codes.LAY, "{who} lies|lie down", "standees", "trees"),
    "raise": Verb(codes.RAISE, "{who} stands|stand up", "standees", "trees"),
    "rest": Verb(codes.REST, "{who} rests {n} elephant{s}", "players", "everyone"),
    "tire": Verb(codes.TIRE, "{who} tires {n} elephant{s}", "players", "everyone"),
    "lose_elephant": Verb(codes.LOSE_ELEPHANT, "{who} gives up {n} elephant{s}", "players", "everyone"),
    "add_elephant": Verb(
        codes.ADD_ELEPHANT,
        f"{{who}} gets {{n}} more tired elephant{{s}} (to at most {MAX_ELEPHANTS})",
        "players",
        "everyone",
    ),
    "wake": Verb(codes.WAKE, "{who} is|are activated", "hunters", "predators"),
    "calm": Verb(codes.CALM, "{who} lies|lie down", "hunters", "predators"),
    "push": Verb(codes.PUSH, "{who} moves|move up to {n} area{s} away from the herd", "hunters", "predators"),
    "release": Verb(codes.RELEASE, "{who} goes|go to its|their starting area, lying down", "hunters"),
    "remove": Verb(codes.REMOVE, "{who} leaves|leave the map", "hunters"),
    "lead": Verb(codes.LEAD, "{who} joins the herd", "pieces"),
    "remove_piece": Verb(codes.REMOVE_PIECE, "{who} leaves the map", "pieces"),
    "draw": Verb(codes.DRAW, f"the player draws {{n}} extra card{{s}} (to a hand of at most {MAX_HAND})"),
    "redraw": Verb(codes.REDRAW, "the player discards the whole hand and draws a new one"),
    "redraw_savanna": Verb(codes.REDRAW_SAVANNA, "the player discards every Savanna card and draws a full hand"),
    "discard": Verb(codes.DISCARD, "the player discards a Savanna card"),
    "give_card": Verb(codes.GIVE_CARD, "the player gives a Savanna card to {who}", "partners", "another"),
    "take_card": Verb(codes.TAKE_CARD, "the player takes a Savanna card from {who}", "partners", "another"),
    "burn": Verb(codes.BURN, "the deck loses its top {n} card{s}"),
    "peek": Verb(codes.PEEK, "the team sees the next {n} card{s} of the deck"),
    "cancel": Verb(codes.CANCEL, "that card is discarded with no effect"),
    "step": Verb(codes.STEP, "the player takes {n} step{s} as with the 'step' bonus"),
    "recall": Verb(codes.RECALL, "every elephant on the map returns to its owner"),
    "rotate": Verb(codes.ROTATE, "the player may rotate this turn's card"),
    "extra_turn": Verb(codes.EXTRA_TURN, "the player takes another turn"),
    "skip_turn": Verb(codes.SKIP_TURN, "the next player misses a turn"),
    "roll": Verb(codes.ROLL, "a six-sided die is rolled"),
    "win": Verb(codes.WIN, "the team wins the game"),
    "lose_game": Verb(codes.LOSE_GAME, "the team loses the game"),
    "cost": Verb(codes.COST, "the cost is {n} energy"),
    "nothing": Verb(codes.NOTHING, "nothing happens"),
}
# The effects that a form or a sheet offers as one word, with any number under `amount`.
ONE_WORD_EFFECTS = (
    *(f"lay_{colour}" for colour in COLOURS),
    *("raise_trees", "tire", "rest", "lose_token", "gain_token", "lose_elephant", "gain_energy", "lose_energy"),
    *("wake_lioness", "wake_lion", "calm_lions", "no_paw", "no_rotate", "cost"),
    *SETTERS,
)
CAN_TAKE_ALL = (codes.LOSE_ENERGY, codes.LOSE_TOKEN, codes.REST, codes.TIRE, codes.LOSE_ELEPHANT)

COMPARISONS = {
    "<": codes.LESS,
    "<=": codes.LESS | codes.EQUAL,
    "=": codes.EQUAL,
    "!=": codes.LESS | codes.MORE,
    ">=": codes.MORE | codes.EQUAL,
    ">": codes.MORE,
}
COMPARISON_WORDS = {"<": "below", "<=": "at most", "=": "", "!=": "not", ">=": "at least", ">": "above"}
