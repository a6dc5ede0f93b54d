"""The `choose` behind every user's compiled policy: work out the features, and call the user's function on them."""

from tembo_sim.engine.batch.feature_loops import BOUND_FEATURES, describe_moves, describe_position
from tembo_sim.engine.core.records import Moves, Player
from tembo_sim.engine.core.rng import next_random
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.engine.jit.memory import Address, address_of, call_int, copy_bytes, record_at, record_dtype

USER_FUNCTION = record_dtype(
    *((name, "i8") for name in ("function", "features", "first_me")),  # addresses
    *((name, "i8") for name in ("position_offset", "rows_offset")),  # in the scratch space, after the workspace
    *((name, "i8") for name in ("reads_position", "reads_moves")),  # what is not read is not worked out
)

# The first fields of the record that a policy receives as `me`. The policy's parameters follow them.
ME_FIELDS = ("rng", "i8"), ("seat", "i8"), ("_started", "i8")
_ME = record_dtype(*ME_FIELDS)


@kernel
def choose_by_features(tables: Address, view: Address, moves: Moves, player: Player) -> int:
    user, me = record_at(USER_FUNCTION, player.parameters), record_at(_ME, player.memory)
    if not me._started:
        copy_bytes(me, user.first_me, player.memory_size)
        me.rng, me.seat, me._started = next_random(player), player.seat, True
    features = record_at(BOUND_FEATURES, user.features)
    position, rows = player.scratch + user.position_offset, player.scratch + user.rows_offset
    if user.reads_position:
        describe_position(features, view, player.seat, position)
    if user.reads_moves:
        describe_moves(features, view, address_of(moves) + 4, moves.count, rows, player.scratch)
    return call_int(user.function, (position, rows, moves.count, me))
