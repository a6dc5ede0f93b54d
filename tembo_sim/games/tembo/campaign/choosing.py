"""A campaign's decisions: choose each scenario, and let a Tembo policy play the games.

In every game but the last that it needs to win, the policy also values the energy and elephants that it will carry on.
"""

from tembo_sim.engine.core.records import Moves, Player, Tables, View
from tembo_sim.engine.core.rng import next_random
from tembo_sim.engine.core.rules import BOUND_RULES, apply_move, list_moves, observe_state, sample_state, seat_to_move
from tembo_sim.engine.core.seat import PLAYER
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.engine.jit.memory import call_int, copy_bytes, local_record, record_at, record_dtype
from tembo_sim.games.tembo.bots.network import WEIGHTS, value_position
from tembo_sim.games.tembo.bots.skilled import SCORES_AND_INPUTS, WEIGHER, WORKSPACE, evaluate_moves
from tembo_sim.games.tembo.campaign.state import CHOOSING, OFFERED, PLAYING, STARS, STATE
from tembo_sim.games.tembo.rules.moves import where_of
from tembo_sim.games.tembo.rules.state import MOVES, OFFERING

_PLAYER_SIZE = PLAYER.itemsize

CAMPAIGNER = record_dtype(
    *((name, "i8") for name in ("choose", "parameters")),  # those of the Tembo policy
    # Where ROLLOUTS lies in the scratch space: after the Tembo policy's own part, which starts with a WORKSPACE.
    ("rollouts_offset", "i8"),
    ("weigher", WEIGHER),
    ("rollouts", "i8"),  # set-ups that each scenario is valued on; with none, the one with more energy is taken
)
ROLLOUTS = record_dtype(("state", STATE), ("seen", STATE), ("moves", MOVES))


@kernel
def _value_scenario(tables: Tables, view: View, move: int, key: int, player: Player) -> float:
    campaigner, rules = record_at(CAMPAIGNER, player.parameters), record_at(BOUND_RULES, player.rules)
    workspace, rollout = (
        record_at(WORKSPACE, player.scratch),
        record_at(ROLLOUTS, player.scratch + campaigner.rollouts_offset),
    )
    sample_state(rules, view, key, rollout.state)
    apply_move(rules, rollout.state, move)
    while rollout.state.game.phase == OFFERING:  # the value network knows nothing of offers, so they are declined
        list_moves(rules, rollout.state, rollout.moves)
        apply_move(rules, rollout.state, rollout.moves.code[rollout.moves.count - 1])
    if rollout.state.phase != PLAYING:  # an event ended it before the first move
        return 0.0
    observe_state(rules, rollout.state, seat_to_move(rules, rollout.state), rollout.seen)
    list_moves(rules, rollout.seen, rollout.moves)
    journey = tables.journeys[view.journey]
    evaluate_moves(campaigner.weigher, journey, rollout.seen.game, rollout.moves, workspace, SCORES_AND_INPUTS)
    return value_position(record_at(WEIGHTS, campaigner.weigher.weights), workspace.inputs)


@kernel
def _choose_scenario(tables: Tables, view: View, moves: Moves, player: Player) -> int:
    rollouts = record_at(CAMPAIGNER, player.parameters).rollouts
    lead = 0.0  # of the second over the first
    if rollouts == 0:
        lead = tables.scenarios[where_of(moves.code[1])].energy - tables.scenarios[where_of(moves.code[0])].energy
    for _ in range(rollouts):
        key = next_random(player)
        for index in range(OFFERED):
            lead += (2 * index - 1) * _value_scenario(tables, view, moves.code[index], key, player)
    return int(lead > 0)


@kernel
def choose_in_campaign(tables: Tables, view: View, moves: Moves, player: Player) -> int:
    record_at(WORKSPACE, player.scratch).thrift = view.wins < STARS - 1
    if view.phase == CHOOSING:
        return _choose_scenario(tables, view, moves, player)
    campaigner, single = record_at(CAMPAIGNER, player.parameters), local_record(PLAYER)
    copy_bytes(single, player, _PLAYER_SIZE)
    single.parameters = campaigner.parameters
    index = call_int(campaigner.choose, (tables.journeys[view.journey], view.game, moves, single))
    player.rng = single.rng
    return index
