"""Better moves than `skilled`'s, found during one decision for positions that its rollouts are likely to meet.

A position's key, its `path`, hashes the moves that lead to it and the elephants that lions took on the way, but not the
cards drawn. So a cached move applies in most sampled decks, and tells a rollout nothing about the order of its deck.
"""

from tembo_sim.engine.core.rng import substream
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import record_dtype

FINALISTS, REHEARSALS, REHEARSAL_DEPTH = 3, 2, 4  # the moves rehearsed, the decks for each, and the decisions after it
UNKNOWN = USUAL_MOVE = -1
_DOUBT = 4.0  # points of score by which a cached move may look worse than it did, as when a lion has come nearer

_CACHED_MOVE = record_dtype(("path", "i8"), ("move", "i4"), ("behind", "f4"))  # how far its score was behind the best
MOVE_CACHE = record_dtype(("known", _CACHED_MOVE, (FINALISTS * REHEARSALS * REHEARSAL_DEPTH,)), ("count", "i8"))


@kernel
def path_after(path: int, move: int, state: Record) -> int:
    return substream(path, move << 24 | state.lost_to_lions << 4 | state.phase)


@kernel
def find_cached(cache: Record, path: int) -> int:
    for number in range(cache.count):
        if cache.known[number].path == path:
            return number
    return UNKNOWN


@kernel
def cache_move(cache: Record, path: int, move: int, behind: float) -> None:
    cached = cache.known[cache.count]
    cached.path, cached.move, cached.behind = path, move, behind
    cache.count += 1


@kernel
def place_of_cached(cached: Record, workspace: Record, moves: Record, best: int) -> int:
    """The place on the shortlist of the cached move if it still fits, or else `best`."""
    for place in range(0 if cached.move == USUAL_MOVE else workspace.shortlist.count):
        if moves.code[workspace.shortlist.index[place]] == cached.move:
            return place if workspace.scores[best] - workspace.scores[place] <= cached.behind + _DOUBT else best
    return best
