"""A seat's policy as compiled code holds it, and one decision made by it."""

from typing import Any

from tembo_sim.engine.core.records import BoundRules, Moves, Player
from tembo_sim.engine.core.rng import POLICY_STREAM, deal_key, next_below, next_fraction, substream
from tembo_sim.engine.core.rules import UNWATCHED, Move, drop_restricted, observe_state
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.engine.jit.memory import INT32, Address, call_int, clear_bytes, read_flag, record_at, record_dtype

NO_MOVE = -1

# Nothing here leads to the seed, the deal or the true state.
PLAYER = record_dtype(
    ("rng", "i8"),  # its own generator, for `next_below(player, n)`
    ("seat", "i8"),
    ("rules", "i8"),  # address of the BOUND_RULES, for a policy that searches
    ("choose", "i8"),
    ("parameters", "i8"),  # address of CompiledPolicy.parameters; read only
    ("memory", "i8"),  # address of this seat's own bytes, zeroed before each game
    ("memory_size", "i8"),
    ("scratch", "i8"),  # address of working space that seats and games share, so no choice may depend on its past
    ("stop", "i8"),  # address of the stop flag, or 0
    ("blind", "i8"),
    ("never", "i8"),  # the restrictions in force, as a mask of the game's tags
    ("mistakes", "f8"),
)
_PLAYER_SIZE = PLAYER.itemsize


@kernel
def is_stopping(player: Player) -> bool:
    """For a long search to ask. Once this is true its choice will not be played."""
    return player.stop != 0 and read_flag(player.stop)


@kernel
def choose_at_random(tables: Address, view: Address, moves: Moves, player: Player) -> int:
    return next_below(player, moves.count)


@kernel
def start_player(player: Player, seed: int, deal: int, play: int) -> None:
    player.rng = substream(substream(deal_key(seed, POLICY_STREAM, deal), player.seat), play)
    if player.memory_size > 0:
        clear_bytes(player.memory, player.memory_size)


@kernel
def unwatch_if_all_blind(rules: BoundRules, state: Address, players: Address) -> None:
    """Spare the rules the work of following what the seats know, if these players will finish the game unseeing."""
    is_blind = rules.watch_offset != 0
    for seat in range(rules.seats):
        is_blind = is_blind and record_at(PLAYER, players + seat * _PLAYER_SIZE).blind != 0
    if is_blind:
        record_at(INT32, state + rules.watch_offset).value = UNWATCHED


@kernel
def decide(rules: BoundRules, state: Any, moves: Moves, player: Player, view: Any) -> Move:
    """The player's move from the legal `moves`, or NO_MOVE if its policy's choice is not on the list."""
    if player.never != 0:
        drop_restricted(rules, state, moves, player.never)
    count = moves.count
    if count == 1:
        return moves.code[0]
    if player.mistakes > 0 and next_fraction(player) < player.mistakes:
        return moves.code[next_below(player, count)]
    if not player.blind:
        observe_state(rules, state, player.seat, view)
    index = call_int(player.choose, (rules.tables, view, moves, player))
    return moves.code[index] if 0 <= index < count else NO_MOVE
