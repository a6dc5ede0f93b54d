"""The value network as the engine's rollouts ask for it."""

from tembo_sim.engine.core.records import Moves, Player, Tables, View
from tembo_sim.engine.core.rules import BOUND_RULES, list_moves
from tembo_sim.engine.core.seat import PLAYER
from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import address_of, record_at
from tembo_sim.engine.search.rollouts import PLAY_ON
from tembo_sim.games.tembo.bots.network import WEIGHTS, value_position
from tembo_sim.games.tembo.bots.skilled import SCORES_AND_INPUTS, WEIGHER, WORKSPACE, evaluate_moves
from tembo_sim.games.tembo.rules.state import ACTING, MOVES, STATE, TABLES

_HORIZON = 8  # in cards drawn, so that the moves compared have all met the same cards


@kernel
def _estimate(tables: Tables, view: View, start: Record, moves: Moves, player: Player) -> float:
    is_rollout = address_of(view) != address_of(start)
    if (is_rollout and view.cards_drawn - start.cards_drawn < _HORIZON) or view.phase != ACTING:
        return PLAY_ON
    weigher, workspace = record_at(WEIGHER, player.parameters), record_at(WORKSPACE, player.scratch)
    list_moves(record_at(BOUND_RULES, player.rules), view, moves)
    evaluate_moves(weigher, tables, view, moves, workspace, SCORES_AND_INPUTS)
    return value_position(record_at(WEIGHTS, weigher.weights), workspace.inputs)


ESTIMATE = Entry(_estimate, float, TABLES, STATE, STATE, MOVES, PLAYER)
