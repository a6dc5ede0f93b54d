"""The value network as the engine's rollouts ask for it."""

from tembo_sim.engine.core.rules import BOUND_RULES, list_moves
from tembo_sim.engine.core.seat import PLAYER
from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import record_at
from tembo_sim.engine.search.rollouts import PLAY_ON
from tembo_sim.games.tembo.bots.network import WEIGHTS, value_position
from tembo_sim.games.tembo.bots.skilled import EVALUATOR, SCORES_AND_INPUTS, WORKSPACE, evaluate_moves
from tembo_sim.games.tembo.rules.state import ACTING, MOVES, STATE, TABLES

_HORIZON = 8  # in cards drawn, so that the moves compared have all met the same cards


@kernel
def _estimate(tables: Record, view: Record, start: Record, moves: Record, player: Record) -> float:
    if view.cards_drawn - start.cards_drawn < _HORIZON or view.phase != ACTING:
        return PLAY_ON
    evaluator, workspace = record_at(EVALUATOR, player.parameters), record_at(WORKSPACE, player.scratch)
    list_moves(record_at(BOUND_RULES, player.rules), view, moves)
    evaluate_moves(evaluator, tables, view, moves, workspace, SCORES_AND_INPUTS)
    return value_position(record_at(WEIGHTS, evaluator.weights), workspace.inputs)


ESTIMATE = Entry(_estimate, float, TABLES, STATE, STATE, MOVES, PLAYER)
