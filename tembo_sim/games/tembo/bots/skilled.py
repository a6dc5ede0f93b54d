"""`skilled`: the move that the network scores highest."""

import numpy as np

from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import address, call_int, call_void, record_at, record_dtype
from tembo_sim.games.tembo.bots.features.position import INPUTS, write_inputs
from tembo_sim.games.tembo.bots.features.pruning import SHORTLIST, shortlist_moves
from tembo_sim.games.tembo.bots.features.survey import SURVEY, survey_position
from tembo_sim.games.tembo.bots.network import MOVE_LAYER, WEIGHTS, condition_move_layer, score_moves
from tembo_sim.games.tembo.rules.state import MAX_MOVES, MOVES, STATE, TABLES

# A decision's working space. Zeroed once, it serves any number of decisions.
WORKSPACE = record_dtype(
    ("move_layer", MOVE_LAYER),
    ("inputs", INPUTS),
    ("survey", SURVEY),
    ("shortlist", SHORTLIST),
    ("scores", "f4", (MAX_MOVES,)),  # of the shortlist
    ("thrift", "i8"),  # whether energy and elephants left after a win count too: see rewards.py
)


# The addresses of DESCRIBE_MOVES, WEIGH_MOVES and a WEIGHTS record.
EVALUATOR = record_dtype(*((name, "i8") for name in ("describe", "weigh", "weights")))


@kernel
def _describe_moves(tables: Record, view: Record, moves: Record, workspace: Record) -> None:
    survey_position(tables, view, workspace.survey)
    shortlist_moves(tables, view, workspace.survey, moves, workspace.shortlist)


@kernel
def _weigh_moves(tables: Record, view: Record, weights: Record, workspace: Record) -> int:
    shortlist = workspace.shortlist
    write_inputs(tables, view, workspace.survey, shortlist, workspace.thrift != 0, workspace.inputs)
    condition_move_layer(weights, workspace.inputs, workspace.move_layer)
    return score_moves(weights, workspace.move_layer, shortlist, workspace.scores)


# Called by address, so that each policy, the campaign and training need not compile them again.
DESCRIBE_MOVES = Entry(_describe_moves, None, TABLES, STATE, MOVES, WORKSPACE)
WEIGH_MOVES = Entry(_weigh_moves, int, TABLES, STATE, WEIGHTS, WORKSPACE)


def evaluator_with(weights: np.ndarray) -> np.ndarray:
    return np.array([(DESCRIBE_MOVES.address, WEIGH_MOVES.address, address(weights))], EVALUATOR)


@kernel
def evaluate_moves(evaluator: Record, tables: Record, view: Record, moves: Record, workspace: Record) -> int:
    """Shortlist and score the moves, and return the best one's place on the shortlist."""
    call_void(evaluator.describe, (tables, view, moves, workspace))
    return call_int(evaluator.weigh, (tables, view, evaluator.weights, workspace))


@kernel
def choose_skilled(tables: Record, view: Record, moves: Record, player: Record) -> int:
    workspace = record_at(WORKSPACE, player.scratch)
    return workspace.shortlist.index[
        evaluate_moves(record_at(EVALUATOR, player.parameters), tables, view, moves, workspace)
    ]


EVALUATE_MOVES = Entry(evaluate_moves, int, EVALUATOR, TABLES, STATE, MOVES, WORKSPACE)
