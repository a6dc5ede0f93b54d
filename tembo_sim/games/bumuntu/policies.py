"""`greedy`, which looks at this turn alone, and `rollout(n)`, which plays each option out with it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import Field

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import BuiltinPolicy, CompiledPolicy, VersionedParameters, choose_entry
from tembo_sim.engine.contract.scoring_policy import ScoringPolicy, VersionedScoringParameters, score_entry
from tembo_sim.engine.core.records import Moves, Player, Tables, View
from tembo_sim.engine.core.rng import next_below
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.core.seat import is_stopping
from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import copy_bytes, local_record, record_at, record_dtype
from tembo_sim.games.bumuntu import codes
from tembo_sim.games.bumuntu.animals import animal_ends
from tembo_sim.games.bumuntu.board import WIDTH, holds, neighbours
from tembo_sim.games.bumuntu.codes import move_parts
from tembo_sim.games.bumuntu.moves import legal
from tembo_sim.games.bumuntu.rules import RULES, apply, food_cost, result
from tembo_sim.games.bumuntu.scoring import SCORES, count_scores, swap_worth, tile_worth
from tembo_sim.games.bumuntu.state import FEEDING, MOVES, PLAYING, SHIFTING, STATE, STATE_SIZE

_PATIENCE = 20  # turns in a row with no tile collected, after which greedy plays at random
_MOST_OPTIONS = 12
_WHOLE_WIN = 60  # which any number of tied winners divides

_LAST_RANK = -100
_RANK_STEP = 100_000  # more than any worth

_BEST = record_dtype(("index", "i8"), ("value", "i8"), ("ties", "i8"))
_ROLLOUT_PARAMETERS = record_dtype(("n", "i8"))


@kernel
def _consider(player: Player, best: Record, index: int, value: int) -> None:
    """Keep the highest value, and a uniform choice among those that tie for it."""
    if best.ties == 0 or value > best.value:
        best.index, best.value, best.ties = index, value, 1
    elif value == best.value:
        best.ties += 1
        if next_below(player, best.ties) == 0:
            best.index = index


@kernel
def steps_to_a_tile(view: View, cell: int) -> int:
    """Ignoring pawns, to the nearest tile that has no pawn on it now; 0 if there is no such tile."""
    near, steps = view.tiled & ~view.occupied, 0
    while near != 0 and not holds(near, cell):
        near |= neighbours(near)
        steps += 1
    return steps


@kernel
def _rank(tables: Tables, view: View, move: Move) -> int:
    """What greedy judges by first. Worth decides between moves of equal rank."""
    kind, cell, _ = move_parts(move)
    if kind == codes.FEED:
        if animal_ends(tables, view, cell) != 0:
            return -food_cost(tables, view, cell)
        return _LAST_RANK + (cell == view.pawn[view.seat])
    if kind in (codes.STEP, codes.ANIMAL):
        return WIDTH * (kind == codes.ANIMAL) - steps_to_a_tile(view, cell)
    return _LAST_RANK if kind == codes.SHIFT else 0


@kernel
def move_worth(tables: Tables, view: View, scores: Record, move: Move) -> int:
    """The worth of the cell that a move names or, for a swap, the rise in the mover's lead."""
    kind, cell, detail = move_parts(move)
    if kind == codes.SWAP:
        return swap_worth(tables, view, scores, detail - 1)
    return 0 if kind in (codes.PASS, codes.DECLINE) else tile_worth(tables, view, scores, view.seat, view.tile[cell])


@kernel
def greedy(tables: Tables, view: View, moves: Moves, player: Player) -> int:
    if view.barren_turns >= _PATIENCE:
        return next_below(player, moves.count)
    # Declining a shift and staying are listed first, and nothing outranks them when they rank 0.
    if view.decision in (FEEDING, SHIFTING) and _rank(tables, view, moves.code[0]) == 0:
        return 0
    ranks, top = local_record(MOVES).code, _LAST_RANK
    for index in range(moves.count):
        ranks[index] = _rank(tables, view, moves.code[index])
        top = max(top, ranks[index])
    scores, best = local_record(SCORES), local_record(_BEST)
    count_scores(tables, view, scores)
    best.ties = 0
    for index in range(moves.count):
        if ranks[index] == top:
            _consider(player, best, index, move_worth(tables, view, scores, moves.code[index]))
    return best.index


@kernel
def _score_greedily(tables: Tables, view: View, moves: Moves, player: Player, out: Record) -> None:
    scores = local_record(SCORES)
    count_scores(tables, view, scores)
    for index in range(moves.count):
        move = moves.code[index]
        score = _RANK_STEP * _rank(tables, view, move) + move_worth(tables, view, scores, move)
        out.score[index] = score if view.barren_turns < _PATIENCE else 0


@kernel
def _play_out(tables: Tables, view: View, move: Move, player: Player) -> int:
    """The mover's share of the win, after this move and greedy play by all."""
    state, moves = local_record(STATE), local_record(MOVES)
    copy_bytes(state, view, STATE_SIZE)
    apply(tables, state, move)
    while state.outcome == PLAYING:
        legal(tables, state, moves)
        apply(tables, state, moves.code[greedy(tables, state, moves, player) if moves.count > 1 else 0])
    return int(_WHOLE_WIN * result(tables, state, view.seat) + 0.5)


@kernel
def rollout(tables: Tables, view: View, moves: Moves, player: Player) -> int:
    games, favourite = record_at(_ROLLOUT_PARAMETERS, player.parameters).n, greedy(tables, view, moves, player)
    best = local_record(_BEST)
    best.ties = 0
    # Each other option is tried with chance wanted / left, which draws a uniform subset in one pass.
    wanted, left = _MOST_OPTIONS - 1, moves.count - 1
    for index in range(moves.count):
        if index != favourite:
            left -= 1
            if next_below(player, left + 1) >= wanted:
                continue
            wanted -= 1
        won = 0
        for _ in range(games):
            if is_stopping(player):
                break
            won += _play_out(tables, view, moves.code[index], player)
        _consider(player, best, index, won)
    return best.index


_GREEDY = choose_entry(greedy, RULES)
_GREEDY_SCORES = score_entry(_score_greedily, RULES)
_ROLLOUT = choose_entry(rollout, RULES)


class Greedy(ScoringPolicy):
    summary = "collects a tile whenever it can, and ends near the next"
    parameters_model = VersionedScoringParameters

    def at_its_best(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        return CompiledPolicy(_GREEDY)

    def scorer(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        return CompiledPolicy(_GREEDY_SCORES)


class RolloutParameters(VersionedParameters):
    n: int = Field(8, ge=1, le=1000, description="games played out after each option")


class Rollout(BuiltinPolicy):
    summary = "plays up to 12 options to the end n times each, with greedy in every seat"
    parameters_model = RolloutParameters

    def build(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        return CompiledPolicy(_ROLLOUT, np.array([(parameters.n,)], _ROLLOUT_PARAMETERS))

    def cautions(self, setup: Setup, parameters: Any, files: Mapping[str, bytes]) -> list[str]:
        settings = setup.settings
        return [
            f"The {animal.title()} cannot go {distance} cells from the middle of the board, so many games will run to "
            "turn_cap, and rollout plays each of them out: lower turn_cap, or it will be very slow."
            for animal, distance in (("lion", settings.lion_distance), ("elephant", settings.elephant_distance))
            if animal in settings.animals and 2 * distance > settings.board_size
        ]
