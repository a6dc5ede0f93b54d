"""A trained brain in a seat: it chooses, scores its moves, and estimates how the game will end."""

from tembo_sim.engine.core.records import Moves, Player
from tembo_sim.engine.core.rng import next_random, substream
from tembo_sim.engine.core.rules import ANY_MOVES, BOUND_RULES, seat_to_move
from tembo_sim.engine.core.seat import PLAYER
from tembo_sim.engine.core.weakness import SCORES
from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import INT32, Address, call_void, record_at, record_dtype
from tembo_sim.engine.learning.network import draw_move, weigh_moves, weigh_position
from tembo_sim.engine.learning.records import BRAIN, LAYOUT, NONE, OPTIONS, READER, WORK
from tembo_sim.engine.search.rollouts import PLAY_ON

SEATED = record_dtype(*((name, "i8") for name in ("brain", "readers", "score")), ("layout", LAYOUT))  # three addresses
MEMORY_SIZE = INT32.itemsize  # a rollout counts the seat's moves there

# A rollout ends after this many turns, so that the moves compared have met the same chance, or else after these moves.
_TURNS_AHEAD, _MOVES_AHEAD, _MOVES_AHEAD_WITH_NO_TURNS = 2, 24, 6
_READER_SIZE = READER.itemsize


@kernel
def _open_work(player: Player, key: int) -> Record:
    seated, work, start = record_at(SEATED, player.parameters), record_at(WORK, player.scratch), player.scratch
    layout = seated.layout
    work.features, work.changes, work.links = start + layout.features, start + layout.changes, start + layout.links
    work.options, work.decisions, work.row = start + layout.options, start + layout.decisions, start + layout.row
    work.world_0, work.trial, work.seen = start + layout.world_0, start + layout.trial, start + layout.seen
    work.extras, work.move_row = start + layout.extras, start + layout.move_row
    work.move_workspace, work.world_stride = start + layout.move_workspace, layout.world_stride
    work.rules, work.brain, work.reader = player.rules, seated.brain, seated.readers + player.seat * _READER_SIZE
    work.seat, work.key, work.new_ids, work.doubts = player.seat, key, 0, 0
    work.features_count = work.changes_count = work.links_count = work.options_count = work.decisions_count = 0
    return work


def _choose(tables: Address, view: Address, moves: Moves, player: Player) -> int:
    work = _open_work(player, next_random(player))
    return draw_move(work, weigh_moves(work, view, moves), record_at(BRAIN, work.brain).temperature, player)


def _score(tables: Address, view: Address, moves: Moves, player: Player, out: Record) -> None:
    """The unit is the usual lead of the chosen move over the mean, so that `imprecision` is alike in every game."""
    work = _open_work(player, next_random(player))
    weigh_moves(work, view, moves)
    for index in range(moves.count):
        out.score[index] = record_at(OPTIONS, work.options).at[index].score / record_at(BRAIN, work.brain).usual_lead


@kernel
def score_by_address(tables: Record, view: Record, moves: Moves, player: Player, out: Record) -> None:
    """A scorer is compiled for each game's records, so this spares it the whole network."""
    call_void(record_at(SEATED, player.parameters).score, (tables, view, moves, player, out))


@kernel
def _has_gone_far_enough(view: Address, first_view: Address, player: Player) -> bool:
    if view == first_view:
        return True
    reader, rules = (
        record_at(READER, record_at(SEATED, player.parameters).readers),
        record_at(BOUND_RULES, player.rules),
    )
    if not reader.cooperative and player.seat != seat_to_move(rules, first_view):  # it values only its own seat
        return False
    moves = record_at(INT32, player.memory)
    moves.value += 1
    if reader.clock == NONE:
        return moves.value > _MOVES_AHEAD_WITH_NO_TURNS
    turns = record_at(INT32, view + reader.clock).value - record_at(INT32, first_view + reader.clock).value
    return turns >= _TURNS_AHEAD or moves.value > _MOVES_AHEAD


def _estimate_chance(tables: Address, view: Address, first_view: Address, moves: Address, player: Player) -> float:
    if not _has_gone_far_enough(view, first_view, player):
        return PLAY_ON
    return weigh_position(_open_work(player, substream(player.rng, 0)), view).win


def _estimate_score(tables: Address, view: Address, first_view: Address, moves: Address, player: Player) -> float:
    if not _has_gone_far_enough(view, first_view, player):
        return PLAY_ON
    work = _open_work(player, substream(player.rng, 0))
    decision, brain = weigh_position(work, view), record_at(BRAIN, work.brain)
    return (decision.value - brain.progress_worth * decision.progress) / max(abs(brain.score_worth), 1e-9)


CHOOSE = Entry(_choose, int, int, int, ANY_MOVES, PLAYER)
SCORE = Entry(_score, None, int, int, ANY_MOVES, PLAYER, SCORES)
ESTIMATE_CHANCE = Entry(_estimate_chance, float, int, int, int, int, PLAYER)
ESTIMATE_SCORE = Entry(_estimate_score, float, int, int, int, int, PLAYER)
