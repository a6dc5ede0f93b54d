"""Better moves than `skilled`'s, found during one decision for positions that its trials are likely to meet.

A position is known by the moves that lead to it and what the lions took on the way, not by the cards drawn. So a
lesson holds in most decks, and tells a trial nothing about its own.
"""

from tembo_sim.engine.compiling import Record, kernel
from tembo_sim.engine.pointers import record_dtype
from tembo_sim.engine.streams import substream

MOST_LESSONS = 32  # at least the rehearsals times their depth times the finalists
UNKNOWN = USUAL_MOVE = -1
_DOUBT = 4.0  # points of score by which a lesson's move may look worse than it did, as when a lion has come nearer

_LESSON = record_dtype(("path", "i8"), ("move", "i4"), ("behind", "f4"))  # how far its score was behind the best
LESSONS = record_dtype(("known", _LESSON, (MOST_LESSONS,)), ("count", "i8"))


@kernel
def path_after(path: int, move: int, state: Record) -> int:
    return substream(path, move << 24 | state.lost_to_lions << 4 | state.phase)


@kernel
def find_lesson(lessons: Record, path: int) -> int:
    for number in range(lessons.count):
        if lessons.known[number].path == path:
            return number
    return UNKNOWN


@kernel
def add_lesson(lessons: Record, path: int, move: int, behind: float) -> None:
    lesson = lessons.known[lessons.count]
    lesson.path, lesson.move, lesson.behind = path, move, behind
    lessons.count += 1


@kernel
def place_taught(lesson: Record, desk: Record, moves: Record, best: int) -> int:
    """The place on the shortlist of the lesson's move if it still fits, or else `best`."""
    for place in range(0 if lesson.move == USUAL_MOVE else desk.shortlist.count):
        if moves.code[desk.shortlist.index[place]] == lesson.move:
            return place if desk.scores[best] - desk.scores[place] <= lesson.behind + _DOUBT else best
    return best
