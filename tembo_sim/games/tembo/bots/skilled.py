"""`skilled`: the move that the network scores highest."""

import numpy as np

from tembo_sim.engine.core.records import Moves, Player, Tables, View
from tembo_sim.engine.core.rules import BOUND_RULES
from tembo_sim.engine.core.weakness import UNSCORED
from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import address, call_int, call_void, lined_dtype, record_at, record_dtype
from tembo_sim.games.tembo.bots.blind_spots import (
    HIDING,
    HOARDS_TOKENS,
    IGNORES_NEXT_PLAYER,
    SIGHT,
    UNDERVALUES_FOOD,
    WASTES_TOKENS,
    discount_food,
    hide_features,
    hide_inputs,
    hide_sketches,
)
from tembo_sim.games.tembo.bots.features.position import INPUTS, write_inputs, write_offers
from tembo_sim.games.tembo.bots.features.pruning import SHORTLIST, describe_listed, shortlist_moves
from tembo_sim.games.tembo.bots.features.sketch import sketch_moves
from tembo_sim.games.tembo.bots.features.survey import SURVEY, survey_followers, survey_herd
from tembo_sim.games.tembo.bots.network import (
    MOVE_LAYER,
    WEIGHTS,
    condition_move_layer,
    condition_screen,
    read_position,
    score_moves,
)
from tembo_sim.games.tembo.bots.screen import keep_best, score_sketches
from tembo_sim.games.tembo.rules.language import AT_MATRIARCH
from tembo_sim.games.tembo.rules.moves import TOKEN_ENERGY, TOKEN_PLACE, TOKEN_ROTATE, kind_of
from tembo_sim.games.tembo.rules.state import MAX_MOVES, MOVES, REORIENTING, STATE, TABLES
from tembo_sim.games.tembo.rules.triggers import matriarch_price

# A decision's working space. Zeroed once, it serves any number of decisions.
WORKSPACE = lined_dtype(
    ("move_layer", MOVE_LAYER),
    ("inputs", INPUTS),
    ("survey", SURVEY),
    ("shortlist", SHORTLIST),
    ("scores", "f4", (MAX_MOVES,)),  # of the shortlist
    ("progress", "f4", (MAX_MOVES,)),  # what each move on it does for side goals, and its aftermath
    ("thrift", "i8"),  # whether energy and elephants left after a win count too: see rewards.py
    ("sight", "i8"),  # the address of a SIGHT if it is in a blind spot, else 0
)

# How much a caller of `evaluate_moves` needs. Each costs more than the one before.
SCORES = 0
SCORES_AND_INPUTS = 1  # for the value network
FULL_SCORES = 2  # and the features and full scores of even the moves that the screen drops

# The addresses of LIST_MOVES, DESCRIBE_MOVES, WEIGH_MOVES, a WEIGHTS record, and a LOOKAHEAD record or 0.
WEIGHER = record_dtype(*((name, "i8") for name in ("list", "describe", "weigh", "weights", "lookahead")))
LOOKAHEAD = record_dtype(
    ("rules", BOUND_RULES),
    ("call", "i8"),  # the address of search/lookahead's entry
    ("scratch_offset", "i8"),
    ("sees_all", "i8"),  # whether the moves are always scored with no blind spot
    ("confirms", "i8"),  # whether to test an ability by rollouts, or leave that to the search
)
SCORER = record_dtype(
    ("weigher", WEIGHER),
    ("sights", "i8"),  # the address of `sights()`
    ("thrift", "i8"),  # whether to turn on the WORKSPACE's
    ("relative", "i8"),  # whether to scale the scores: see `_scale_scores`
)
_SIGHT_SIZE = SIGHT.itemsize
_DROPPED = 0.5  # of score


@kernel
def _list_moves(tables: Tables, view: View, moves: Moves, workspace: Record) -> None:
    survey_herd(tables, view, workspace.survey)
    shortlist_moves(tables, view, workspace.survey, moves, workspace.shortlist)


@kernel
def _describe_moves(tables: Tables, view: View, moves: Moves, workspace: Record) -> None:
    survey_followers(tables, view, workspace.survey)
    describe_listed(tables, view, workspace.survey, moves, workspace.shortlist)


@kernel
def _screen_moves(tables: Tables, view: View, moves: Moves, weights: Record, workspace: Record) -> float:
    """Returns the screen's best score."""
    shortlist = workspace.shortlist
    condition_screen(weights, workspace.move_layer)
    sketch_moves(tables, view, workspace.survey, moves, shortlist)
    if workspace.sight:
        hide_sketches(record_at(SIGHT, workspace.sight), shortlist)
    top = score_sketches(weights, workspace.move_layer, shortlist, workspace.scores)
    keep_best(weights, shortlist, workspace.scores, top)
    return top


@kernel
def _weigh_moves(tables: Tables, view: View, moves: Moves, weigher: Record, workspace: Record, detail: int) -> int:
    shortlist, scores, weights, top = workspace.shortlist, workspace.scores, record_at(WEIGHTS, weigher.weights), 0.0
    write_inputs(tables, view, workspace.survey, workspace.thrift != 0, workspace.inputs)
    if workspace.sight:
        hide_inputs(record_at(SIGHT, workspace.sight), workspace.inputs)
    if weights.version > 1:
        read_position(weights, workspace.inputs, workspace.move_layer)
    if weights.version > 1 and view.phase != REORIENTING:  # a sketch says nothing of a turned board
        top = _screen_moves(tables, view, moves, weights, workspace)
        if shortlist.kept == 1 and detail == SCORES:
            shortlist.described, scores[0] = 0, top + _DROPPED
            return 0
        shortlist.described = shortlist.count if detail == FULL_SCORES else shortlist.kept
    call_void(weigher.describe, (tables, view, moves, workspace))
    if workspace.sight:
        hide_features(record_at(SIGHT, workspace.sight), shortlist)
    if weights.version == 1 or detail != SCORES:
        write_offers(shortlist, workspace.inputs)
    if weights.version == 1:  # its move layer reads the offers
        read_position(weights, workspace.inputs, workspace.move_layer)
    condition_move_layer(weights, workspace.move_layer)
    best = score_moves(weights, workspace.move_layer, shortlist, scores)
    for place in range(shortlist.described, shortlist.count):  # a dropped move stays behind, as the screen had it
        scores[place] += scores[best] - top - _DROPPED
    return best


# Called by address, so that each policy, the campaign and training need not compile them again.
LIST_MOVES = Entry(_list_moves, None, TABLES, STATE, MOVES, WORKSPACE)
DESCRIBE_MOVES = Entry(_describe_moves, None, TABLES, STATE, MOVES, WORKSPACE)
WEIGH_MOVES = Entry(_weigh_moves, int, TABLES, STATE, MOVES, WEIGHER, WORKSPACE, int)


def weigher_with(weights: np.ndarray, lookahead: np.ndarray | None = None) -> np.ndarray:
    records = address(weights), 0 if lookahead is None else address(lookahead)
    return np.array([(LIST_MOVES.address, DESCRIBE_MOVES.address, WEIGH_MOVES.address, *records)], WEIGHER)


@kernel
def evaluate_moves(weigher: Record, tables: Tables, view: View, moves: Moves, workspace: Record, detail: int) -> int:
    """Shortlist and score the moves, and return the best one's place on the shortlist."""
    call_void(weigher.list, (tables, view, moves, workspace))
    return call_int(weigher.weigh, (tables, view, moves, weigher, workspace, detail))


@kernel
def look_ahead(
    weigher: Record, tables: Tables, view: View, moves: Moves, player: Player, workspace: Record, best: int
) -> int:
    """After `find_trade` and `evaluate_moves`: add what an expansion makes of the moves. Returns the best's place."""
    if not (weigher.lookahead and tables.needs_lookahead):
        return best
    call = record_at(LOOKAHEAD, weigher.lookahead).call
    return call_int(call, (tables, view, moves, player, weigher, workspace, best))


@kernel
def find_trade(weigher: Record, tables: Tables, view: View, moves: Moves, player: Player, workspace: Record) -> int:
    """Begin the look-ahead, and return the index of a move that leads to a sure profit, or -1."""
    return look_ahead(weigher, tables, view, moves, player, workspace, -1)


@kernel
def choose_skilled(tables: Tables, view: View, moves: Moves, player: Player) -> int:
    weigher, workspace = record_at(WEIGHER, player.parameters), record_at(WORKSPACE, player.scratch)
    trade = find_trade(weigher, tables, view, moves, player, workspace)
    if trade >= 0:
        return trade
    best = evaluate_moves(weigher, tables, view, moves, workspace, SCORES)
    return workspace.shortlist.index[look_ahead(weigher, tables, view, moves, player, workspace, best)]


@kernel
def copy_scores(moves: Moves, workspace: Record, out: Record) -> None:
    for index in range(moves.count):
        out.score[index] = UNSCORED
    for place in range(workspace.shortlist.count):
        out.score[workspace.shortlist.index[place]] = workspace.scores[place]


@kernel
def _scale_scores(workspace: Record) -> None:
    """Put the best move 1 above the mean, so that `imprecision` means the same in any position and for any network.

    A network that feels safe scores its moves almost alike, and an imprecise table would then dawdle as people do not.
    """
    count, top, total = workspace.shortlist.count, UNSCORED, 0.0
    for place in range(count):
        top, total = max(top, workspace.scores[place]), total + workspace.scores[place]
    lead = top - total / count
    if lead > 0:
        for place in range(count):
            workspace.scores[place] /= lead


@kernel
def _fits_habit(tables: Tables, view: View, move: int, habit: int) -> bool:
    """A waster spends a token if it can. A hoarder spends one only on energy, when a Matriarch card would starve it."""
    spends = TOKEN_PLACE <= kind_of(move) <= TOKEN_ROTATE
    if habit == WASTES_TOKENS:
        return spends
    return not spends or (kind_of(move) == TOKEN_ENERGY and view.energy <= matriarch_price(tables, view, AT_MATRIARCH))


@kernel
def _keep_to_habit(tables: Tables, view: View, moves: Moves, habit: int, out: Record) -> None:
    """Drop the moves that go against it, unless that would leave none."""
    remains = False
    for index in range(moves.count):
        remains |= out.score[index] > UNSCORED and _fits_habit(tables, view, moves.code[index], habit)
    if not remains:
        return
    for index in range(moves.count):
        if not _fits_habit(tables, view, moves.code[index], habit):
            out.score[index] = UNSCORED


@kernel
def score_skilled(tables: Tables, view: View, moves: Moves, player: Player, out: Record) -> None:
    scorer, workspace = record_at(SCORER, player.parameters), record_at(WORKSPACE, player.scratch)
    hidden, habit, tokens = out.overlooked & HIDING, out.overlooked & (HOARDS_TOKENS | WASTES_TOKENS), view.tokens
    if tables.players == 1:  # there is no next player to forget, and those features describe one's own next turn
        hidden &= ~IGNORES_NEXT_PLAYER
    workspace.thrift |= scorer.thrift
    find_trade(scorer.weigher, tables, view, moves, player, workspace)
    workspace.sight = scorer.sights + hidden * _SIGHT_SIZE if hidden else 0
    if habit == HOARDS_TOKENS:  # or it would plan on spending them
        view.tokens = 0
    best = evaluate_moves(scorer.weigher, tables, view, moves, workspace, SCORES)
    workspace.sight, view.tokens = 0, tokens
    if out.overlooked & UNDERVALUES_FOOD:
        best = discount_food(tables, view, workspace.shortlist, workspace.scores, best)
    look_ahead(scorer.weigher, tables, view, moves, player, workspace, best)
    if scorer.relative:
        _scale_scores(workspace)
    copy_scores(moves, workspace, out)
    if tokens > 0 and habit in (HOARDS_TOKENS, WASTES_TOKENS):  # both at once cancel out
        _keep_to_habit(tables, view, moves, habit, out)
