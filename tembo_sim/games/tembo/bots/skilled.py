"""`skilled`: the move that the network scores highest."""

import numpy as np

from tembo_sim.engine.compiling import Entry, Record, kernel
from tembo_sim.engine.pointers import address, call_int, call_void, record_at, record_dtype
from tembo_sim.games.tembo.bots.inputs import INPUTS, write_inputs
from tembo_sim.games.tembo.bots.network import STANCE, WEIGHTS, score_moves, take_stance
from tembo_sim.games.tembo.bots.shortlist import SHORTLIST, shortlist_moves
from tembo_sim.games.tembo.bots.survey import SURVEY, survey_position
from tembo_sim.games.tembo.state import MAX_MOVES, MOVES, STATE, TABLES

# A decision's working space. Zeroed once, it serves any number of decisions.
DESK = record_dtype(
    ("stance", STANCE),
    ("inputs", INPUTS),
    ("survey", SURVEY),
    ("shortlist", SHORTLIST),
    ("scores", "f4", (MAX_MOVES,)),  # of the shortlist
    ("thrift", "i8"),  # see `write_inputs`
)


JUDGE = record_dtype(*((name, "i8") for name in ("describe", "weigh", "weights")))  # two entries and a WEIGHTS record


@kernel
def _describe_moves(tables: Record, view: Record, moves: Record, desk: Record) -> None:
    survey_position(tables, view, desk.survey)
    shortlist_moves(tables, view, desk.survey, moves, desk.shortlist)


@kernel
def _weigh_moves(tables: Record, view: Record, weights: Record, desk: Record) -> int:
    shortlist = desk.shortlist
    write_inputs(tables, view, desk.survey, shortlist, desk.thrift != 0, desk.inputs)
    take_stance(weights, desk.inputs, desk.stance)
    return score_moves(weights, desk.stance, shortlist, desk.scores)


# Reached by address, so that each policy, the campaign and training need not compile them again.
DESCRIBE_MOVES = Entry(_describe_moves, None, TABLES, STATE, MOVES, DESK)
WEIGH_MOVES = Entry(_weigh_moves, int, TABLES, STATE, WEIGHTS, DESK)


def judge_with(weights: np.ndarray) -> np.ndarray:
    return np.array([(DESCRIBE_MOVES.address, WEIGH_MOVES.address, address(weights))], JUDGE)


@kernel
def judge_moves(judge: Record, tables: Record, view: Record, moves: Record, desk: Record) -> int:
    """Shortlist and score the moves, and return the best one's place on the shortlist."""
    call_void(judge.describe, (tables, view, moves, desk))
    return call_int(judge.weigh, (tables, view, judge.weights, desk))


@kernel
def choose_skilled(tables: Record, view: Record, moves: Record, player: Record) -> int:
    desk = record_at(DESK, player.scratch)
    return desk.shortlist.index[judge_moves(record_at(JUDGE, player.parameters), tables, view, moves, desk)]


JUDGE_MOVES = Entry(judge_moves, int, JUDGE, TABLES, STATE, MOVES, DESK)
