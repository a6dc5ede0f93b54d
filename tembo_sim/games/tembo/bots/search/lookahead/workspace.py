"""Where moves are tried, and the sampled states that they are tried on."""

import math

from tembo_sim.engine.core.records import Moves, State, Tables, View
from tembo_sim.engine.jit.compiling import Record, kernel, python_function
from tembo_sim.engine.jit.memory import address_of, record_at, record_dtype, same_bytes
from tembo_sim.games.tembo.bots.features.move import OTHER_MOVE
from tembo_sim.games.tembo.bots.features.position import write_offers
from tembo_sim.games.tembo.bots.network import WEIGHTS, value_position
from tembo_sim.games.tembo.bots.search.rollouts import SANDBOX
from tembo_sim.games.tembo.bots.skilled import SCORES_AND_INPUTS, WORKSPACE, evaluate_moves
from tembo_sim.games.tembo.rules import language as words
from tembo_sim.games.tembo.rules.idle import words_before
from tembo_sim.games.tembo.rules.limits import MAX_ABILITIES, MAX_RULES
from tembo_sim.games.tembo.rules.moves import DECLINE, encode
from tembo_sim.games.tembo.rules.state import LION_CARD, MATRIARCH_CARD, MAX_MOVES, STATE
from tembo_sim.games.tembo.rules.supply import tier_at

KINDS_OF_FIRING = 12
MOST_TRADES = 64  # positions in one search for a profit
STOCKS_REMEMBERED = 16
SEEN_BY_NETWORKS = words_before("dice")
_QUIET_CARDS = 3
NO_MOVE = python_function(encode)(DECLINE, 0, 0, 0, 0)  # it does nothing, and play goes on

# Those that one move fires and another does not. Every landmark has to be visited, whatever it brings.
CHOSEN_TRIGGERS = sum(
    1 << trigger
    for trigger in (
        *(words.AT_CARD, words.AT_BUILD, words.AT_PLACE, words.AT_COVER, words.AT_TREE),
        *(words.AT_TOKEN, words.AT_MATRIARCH, words.AT_REACH, words.AT_ARRIVE),
    )
)

# Values are in units of the square root of value * (1 - value), so that they mean the same in a game nearly decided.
A_POINT = 0.02  # of score

LOOKAHEAD_WORKSPACE = record_dtype(
    ("box", SANDBOX),
    *((name, STATE) for name in ("quiet", "world", "muted", "after", "after_muted", "begun", "prized")),
    *((name, "f8", (MAX_RULES,)) for name in ("own_prize", "prize")),  # of each goal: see goals.py
    *((name, "i8") for name in ("priced", "fully_priced")),  # a bit for each of those that is known
    ("traded", STATE, (MOST_TRADES,)),
    *((name, "i4", (MOST_TRADES,)) for name in ("reached_from", "reached_by")),  # an earlier place, and a move
    ("chain_end", "i8"),  # a place, or else 0 or less
    ("trade", "i8"),  # the index of the move that is the next step of that chain, or -1
    ("traded_at", "i8"),  # if trades were made or put off since the last draw, 1 more than the cards drawn; else 0
    *(
        (name, "i8", (STOCKS_REMEMBERED,)) for name in ("stocks", "stocked_at")
    ),  # a hash, and the decisions made by then
    ("stock_count", "i8"),
    ("firings", "i8", (KINDS_OF_FIRING,)),  # each kind's hash
    ("worth", "f8", (KINDS_OF_FIRING,)),
    ("kinds", "i8"),
    ("credits", "f8", (MAX_MOVES,)),  # for the shortlist
    ("key", "i8"),  # of this decision's samples
    ("memory", "i8"),  # the address of the seat's MEMORY
    ("scored", "i8"),  # the address of a WORKSPACE that has described this position's moves in full sight, or 0
    ("best", "i8"),  # the place of the best move there
    ("unit", "f8"),  # 0 until `appraise` has been called
    ("value", "f8"),  # of the position
    ("usual", "i8"),  # the move that a rollout would play here
)
# What a seat keeps through a game: each ability's latest aftermath, and the turn until which that is believed.
MEMORY = record_dtype(("has_begun", "i4"), ("aftermath", "f4", (MAX_ABILITIES,)), ("until", "i2", (MAX_ABILITIES,)))


@kernel
def appraise(tables: Tables, view: View, moves: Moves, work: Record) -> None:
    """Set `value`, `unit` and `usual`, once in a decision. The position is seen with no blind spot, as in a rollout."""
    if work.unit == 0:
        weigher, workspace = work.box.weigher, record_at(WORKSPACE, work.scored or address_of(work.box.workspace))
        if work.scored:
            write_offers(workspace.shortlist, workspace.inputs)
            best = work.best
        else:
            best = evaluate_moves(weigher, tables, view, moves, workspace, SCORES_AND_INPUTS)
        value = work.value = value_position(record_at(WEIGHTS, weigher.weights), workspace.inputs)
        work.unit, work.usual = math.sqrt(max(value * (1 - value), 1e-4)), moves.code[workspace.shortlist.index[best]]


@kernel
def add_to_shortlist(workspace: Record, index: int, score: float, progress: float, best: int) -> int:
    shortlist, place = workspace.shortlist, workspace.shortlist.count
    shortlist.index[place], shortlist.family[place], shortlist.count = index, OTHER_MOVE, place + 1
    workspace.scores[place], workspace.progress[place] = score, progress
    return place if score >= workspace.scores[best] else best


@kernel
def standard_error(total: float, squares: float, count: int) -> float:
    mean = total / count
    return math.sqrt(max(0.0, squares / count - mean * mean) / max(1, count - 1))


@kernel
def has_same_terms(state: State, other: State) -> bool:
    return same_bytes(address_of(state.terms), address_of(other.terms), words.TERMS)


@kernel
def quieten(tables: Tables, world: State) -> None:
    """Bring Savanna cards to the top of a sampled deck, so that one sample is a usual one."""
    first = max(world.cards_drawn, world.cards_seen)
    for place in range(first, world.cards_drawn + _QUIET_CARDS):
        for other in range(place + 1, tables.tier_end[tier_at(tables, place)]):
            if world.deck[other] < MATRIARCH_CARD <= world.deck[place]:
                world.deck[place], world.deck[other] = world.deck[other], world.deck[place]


@kernel
def put_lion_on_top(tables: Tables, world: State) -> float:
    """Returns the chance that it really is there."""
    top, lions = world.cards_drawn, 0
    if top < world.cards_seen:
        return 1.0 if world.deck[top] == LION_CARD else 0.0
    end = tables.tier_end[tier_at(tables, top)]
    for place in range(top, end):
        lions += world.deck[place] == LION_CARD
    for place in range(top + 1, end):
        if world.deck[place] == LION_CARD != world.deck[top]:
            world.deck[place], world.deck[top] = world.deck[top], LION_CARD
    return lions / max(1, end - top)
