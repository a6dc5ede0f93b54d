"""How a policy that scores its moves plays weakly: it overlooks things, and picks good moves but not always the best.

At each decision it falls into each of its blind spots by chance, and scores the moves as it then sees them. A move that
is `gap` behind the best is picked with weight `(1 - gap / reach) ** 4`. That is much like a softmax, but it never
picks a move from beyond the reach, as no person would, and it needs no `exp`, which differs between CPUs.
"""

import math

from tembo_sim.engine.core.records import Moves, Player
from tembo_sim.engine.core.rng import next_fraction
from tembo_sim.engine.core.rules import ANY_MOVES
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import Address, call_void, record_at, record_dtype

MOST_BLIND_SPOTS = 8
UNSCORED = -math.inf  # the score of a move that the policy does not consider

# What a scorer is told and fills in. Bit n of `overlooked` is set if it is in its n-th blind spot.
SCORES = record_dtype(("overlooked", "i8"), ("score", "f8", ANY_MOVES["code"].shape))

WEAKNESS = record_dtype(
    *((name, "i8") for name in ("scorer", "parameters")),  # addresses
    ("scores_offset", "i8"),  # where the SCORES lie in the scratch space, after the scorer's own part
    ("reach", "f8"),
    ("ranks_only", "i8"),  # whether only the order of the scores means anything
    ("blind_spots", "i8"),
    ("chance", "f8", (MOST_BLIND_SPOTS,)),
)


@kernel
def _highest_below(scores: Record, count: int, limit: float) -> float:
    highest = UNSCORED
    for index in range(count):
        if highest < scores.score[index] < limit:
            highest = scores.score[index]
    return highest


@kernel
def _pick_by_score(scores: Record, count: int, reach: float, player: Player) -> int:
    top, total, chosen = _highest_below(scores, count, math.inf), 0.0, 0
    for index in range(count):
        gap = top - scores.score[index]
        if gap == 0 or gap < reach:
            nearness = 1.0 if gap == 0 else 1 - gap / reach
            weight = (nearness * nearness) * (nearness * nearness)
            total += weight
            if next_fraction(player) * total < weight:
                chosen = index
    return chosen


@kernel
def _pick_by_rank(scores: Record, count: int, reach: float, player: Player) -> int:
    """The gap is the number of different scores that are higher."""
    level, gap, total, chosen = _highest_below(scores, count, math.inf), 0, 0.0, 0
    while gap < reach and level > UNSCORED:
        nearness = 1 - gap / reach
        weight = (nearness * nearness) * (nearness * nearness)
        for index in range(count):
            if scores.score[index] == level:
                total += weight
                if next_fraction(player) * total < weight:
                    chosen = index
        level, gap = _highest_below(scores, count, level), gap + 1
    return chosen


@kernel
def choose_weakly(tables: Address, view: Address, moves: Moves, player: Player) -> int:
    own_parameters = player.parameters
    weakness = record_at(WEAKNESS, own_parameters)
    scores = record_at(SCORES, player.scratch + weakness.scores_offset)
    scores.overlooked = 0
    for spot in range(weakness.blind_spots):
        scores.overlooked |= (next_fraction(player) < weakness.chance[spot]) << spot
    player.parameters = weakness.parameters
    call_void(weakness.scorer, (tables, view, moves, player, scores))
    player.parameters = own_parameters
    if weakness.ranks_only:
        return _pick_by_rank(scores, moves.count, weakness.reach, player)
    return _pick_by_score(scores, moves.count, weakness.reach, player)
