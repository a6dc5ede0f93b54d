"""One of the parts of a batch of training games, each of which a thread can play and learn from by itself."""

from typing import Any

from tembo_sim.engine.core.rules import MAX_SEATS
from tembo_sim.engine.jit.memory import record_dtype
from tembo_sim.engine.learning.records import LISTS, MOST_ROWS, TRUNK

Shard = Any  # a SHARD

SHARDS = 4  # of a batch. It is fixed, so that the weights do not depend on the number of cores
MATCH = record_dtype(("rules", "i8"), ("readers", "i8"))  # addresses
TOTALS = record_dtype(*((name, "f8") for name in ("games", "decisions", "effort", "wins", "squared_errors", "leads")))

SHARD = record_dtype(
    *((name, "i8") for name in ("work", "matches", "gradients", "state", "seen", "moves")),  # addresses
    *((name, "i8") for name in ("match_count", "seed", "next_game", "quota", "cooperative", "rng")),
    *((f"{name}_room", "i8") for name in LISTS),
    *((name, "f8") for name in ("persistence", "value_persistence", "move_cost")),
    *((name, "f8") for name in ("entropy_bonus", "exploration", "error_scale")),
    ("totals", TOTALS),  # of the latest batch
    *((name, "f8") for name in ("score_range", "progress_range")),  # the most that each has moved in a game
    # For each learner, which is a seat or a whole team: what follows the decision that is being learnt from.
    *((name, "f8", (MAX_SEATS,)) for name in ("target", "value_target", "win_target")),
    *((name, "f8", (MAX_SEATS,)) for name in ("first_score", "first_progress")),
    ("is_begun", "u1", (MAX_SEATS,)),
    ("is_touched", "u1", (MOST_ROWS,)),  # whether a row has a gradient
    ("back", "f4", (TRUNK,)),  # the slope of the trunk
)
