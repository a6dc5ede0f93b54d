"""Let compiled policies play: a chunk of deals in one call that holds no GIL, or a single decision."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.contract.policy import CompiledPolicy, PolicyParameters, VersionedParameters, fill_player
from tembo_sim.engine.core.errors import PolicyError, RuleError
from tembo_sim.engine.core.game_loop import CHUNK, GAME, ILLEGAL_MOVE, LOG_FULL, PLAY_CHUNK
from tembo_sim.engine.core.records import Player
from tembo_sim.engine.core.rules import IDLE, Move
from tembo_sim.engine.core.seat import PLAYER
from tembo_sim.engine.jit.compiling import Entry, kernel
from tembo_sim.engine.jit.memory import Address, address, aligned_zeros, call_int, untouched_zeros

_FIRST_LOG_MOVES_A_GAME = 96


class StopFlag:
    """Set from any thread to end play at the next decision."""

    def __init__(self) -> None:
        self.byte = aligned_zeros(1, np.uint8)

    def set(self) -> None:
        self.byte[0] = 1

    def is_set(self) -> bool:
        return bool(self.byte[0])


@dataclass(frozen=True)
class Seated:
    """A compiled policy ready for a seat. Seats that are given the same object share its scratch space."""

    label: str
    policy: CompiledPolicy
    parameters: PolicyParameters


@dataclass(frozen=True)
class Played:
    """The finished games of a chunk, in the order asked for: all of them, unless play was stopped."""

    rows: np.ndarray  # of the game's row dtype
    moves: np.ndarray  # every game's move codes, end to end
    move_ends: np.ndarray

    def moves_of(self, index: int) -> np.ndarray:
        return self.moves[self.move_ends[index - 1] if index else 0 : self.move_ends[index]]


class Players:
    """The PLAYER records of one table, with the memory that they point to. For one thread at a time."""

    def __init__(self, match: Match, seats: Sequence[Seated]) -> None:
        self.records = aligned_zeros(len(seats), PLAYER)
        self._seats = seats
        self._memories = [aligned_zeros(seated.policy.memory_size, np.uint8) for seated in seats]
        self._scratch = {id(seated): untouched_zeros(seated.policy.scratch_size) for seated in seats}
        for seat, seated in enumerate(seats):
            player = self.records[seat]
            fill_player(player, seated.policy)
            player["seat"] = seat
            player["rules"] = address(match.bound_rules)
            player["memory"] = address(self._memories[seat])
            player["scratch"] = address(self._scratch[id(seated)])
            player["never"] = match.game.restriction_mask(seated.parameters.never)
            if isinstance(seated.parameters, VersionedParameters) and match.game.has_idle_moves(match.setup):
                player["never"] |= IDLE
            player["mistakes"] = seated.parameters.mistakes


def play_compiled(
    match: Match, seats: Sequence[Seated], seed: int, deals: np.ndarray, plays: np.ndarray, stop: StopFlag
) -> Played:
    """Play game `i` as play `plays[i]` of deal `deals[i]`."""
    rules = match.game.rules
    games = np.zeros(len(deals), GAME)
    games["deal"], games["play"] = deals, plays
    rows = np.zeros(len(games), match.row_dtype)
    players = Players(match, seats)
    players.records["stop"] = address(stop.byte)
    arrays = {
        "rules": match.bound_rules,
        "opening": match.opening,
        "players": players.records,
        "games": games,
        "rows": rows,
        "stop": stop.byte,
        "state": aligned_zeros(1, rules.state_dtype),
        "seen": aligned_zeros(1, rules.state_dtype),
        "moves": aligned_zeros(1, rules.moves_dtype),
    }
    chunk = aligned_zeros(1, CHUNK)[0]
    for name, array in arrays.items():
        chunk[name] = address(array)
    chunk["seed"], chunk["game_count"], chunk["row_size"] = seed, len(games), rows.itemsize
    log = np.empty(_FIRST_LOG_MOVES_A_GAME * (len(games) + 10), np.int32)
    play = PLAY_CHUNK.compiled()

    def failure(what: str) -> PolicyError:
        return PolicyError(f"In deal {deals[chunk['games_done']]}, policy {seats[chunk['seat']].label} {what}")

    while True:
        chunk["log"], chunk["log_capacity"] = address(log), len(log)
        try:
            status = play(chunk)
        except RuleError as error:
            where = f"In deal {deals[chunk['games_done']]}{', in a simulation' * bool(chunk['deciding'])}"
            raise RuleError(f"{where}: {error}") from None
        except Exception as error:
            if not chunk["deciding"]:
                raise
            raise failure(f"raised {type(error).__name__}: {error}") from error
        if status == ILLEGAL_MOVE:
            raise failure("chose a move that is not on the list of legal moves.")
        if status != LOG_FULL:
            break
        log = np.concatenate([log, np.empty_like(log)])
    done = int(chunk["games_done"])
    return Played(rows[:done], log[: games["log_end"][done - 1] if done else 0], games["log_end"][:done].copy())


@kernel
def _choose(player: Player, tables: Address, view: Address, moves: Address) -> int:
    return call_int(player.choose, (tables, view, moves, player))


_CHOOSE = Entry(_choose, int, PLAYER, int, int, int)


def lone_choice(seated: Seated, seen: Position, codes: Sequence[Move] | np.ndarray, key: int) -> int:
    """The index in `codes` that the policy picks for the seat to move, with an empty memory and `key` as its seed."""
    match = seen.match
    players = Players(match, [seated] * match.seats)
    player = players.records[seen.seat]
    player["rng"] = key
    moves = np.empty(1, match.game.rules.moves_dtype)
    moves["count"], moves["code"][0, : len(codes)] = len(codes), codes
    return _CHOOSE(player, address(match.tables), address(seen.state), address(moves))
