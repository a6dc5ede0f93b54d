"""A campaign's decisions: a Tembo policy plays the games, with thrift while another could follow a win."""

from tembo_sim.engine.compiling import Record, kernel
from tembo_sim.engine.player import PLAYER
from tembo_sim.engine.pointers import call_int, copy_bytes, record_at, record_dtype
from tembo_sim.engine.rules import BOUND_RULES, apply_move, list_moves, observe_state, sample_state, seat_to_move
from tembo_sim.engine.stack import local_record
from tembo_sim.engine.streams import next_random
from tembo_sim.games.tembo.bots.network import WEIGHTS, value_position
from tembo_sim.games.tembo.bots.skilled import DESK, JUDGE, judge_moves
from tembo_sim.games.tembo.campaign.state import CHOOSING, OFFERED, PLAYING, STARS, STATE
from tembo_sim.games.tembo.moves import where_of
from tembo_sim.games.tembo.state import MOVES

_PLAYER_SIZE = PLAYER.itemsize

CAMPAIGNER = record_dtype(
    *((name, "i8") for name in ("choose", "parameters")),  # those of the Tembo policy
    (
        "trials_offset",
        "i8",
    ),  # where TRIALS lies in the scratch space, after that policy's own, which starts with a DESK
    ("judge", JUDGE),
    ("trials", "i8"),  # set-ups that each scenario is valued on; with none, the one with more energy is taken
)
TRIALS = record_dtype(("state", STATE), ("seen", STATE), ("moves", MOVES))


@kernel
def _value_scenario(tables: Record, view: Record, move: int, key: int, player: Record) -> float:
    campaigner, rules = record_at(CAMPAIGNER, player.parameters), record_at(BOUND_RULES, player.rules)
    desk, trial = record_at(DESK, player.scratch), record_at(TRIALS, player.scratch + campaigner.trials_offset)
    sample_state(rules, view, key, trial.state)
    apply_move(rules, trial.state, move)
    if trial.state.phase != PLAYING:  # an event ended it before the first move
        return 0.0
    observe_state(rules, trial.state, seat_to_move(rules, trial.state), trial.seen)
    list_moves(rules, trial.seen, trial.moves)
    judge_moves(campaigner.judge, tables.journeys[view.journey], trial.seen.game, trial.moves, desk)
    return value_position(record_at(WEIGHTS, campaigner.judge.weights), desk.inputs)


@kernel
def _choose_scenario(tables: Record, view: Record, moves: Record, player: Record) -> int:
    trials = record_at(CAMPAIGNER, player.parameters).trials
    lead = 0.0  # of the second over the first
    if trials == 0:
        lead = tables.scenarios[where_of(moves.code[1])].energy - tables.scenarios[where_of(moves.code[0])].energy
    for _ in range(trials):
        key = next_random(player)
        for index in range(OFFERED):
            lead += (2 * index - 1) * _value_scenario(tables, view, moves.code[index], key, player)
    return int(lead > 0)


@kernel
def choose_in_campaign(tables: Record, view: Record, moves: Record, player: Record) -> int:
    record_at(DESK, player.scratch).thrift = view.wins < STARS - 1
    if view.phase == CHOOSING:
        return _choose_scenario(tables, view, moves, player)
    campaigner, single = record_at(CAMPAIGNER, player.parameters), local_record(PLAYER)
    copy_bytes(single, player, _PLAYER_SIZE)
    single.parameters = campaigner.parameters
    index = call_int(campaigner.choose, (tables.journeys[view.journey], view.game, moves, single))
    player.rng = single.rng
    return index
