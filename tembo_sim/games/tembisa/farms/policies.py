"""`builder` and `raider`. Each ranks the moves on offer, so that both still play sensibly under a restriction."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import CompiledPolicy, choose_entry
from tembo_sim.engine.contract.scoring_policy import ScoringPolicy, VersionedScoringParameters, score_entry
from tembo_sim.engine.core.records import Moves, Player, Tables, View
from tembo_sim.engine.core.rng import next_below
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import record_at, record_dtype
from tembo_sim.games.tembisa.cards import D2, MAX_PLAYERS, STOP, dice_on
from tembo_sim.games.tembisa.farms import codes
from tembo_sim.games.tembisa.farms.codes import move_parts
from tembo_sim.games.tembisa.farms.moves import can_build
from tembo_sim.games.tembisa.farms.rules import RULES
from tembo_sim.games.tembisa.farms.state import DISCARDING

_LOWEST_TO_LOCK, _LOWEST_TO_ATTACK = 4, 2

# Ranks of the kinds of play. Drawing blind, stopping and not defending rank 0.
_UNWANTED, _LOCKING, _ATTACKING, _BUILDING = -1, 100, 1000, 10_000

_PARAMETERS = record_dtype(("raids", "i8"))


@kernel
def _rank(view: View, move: Move, raids: int) -> int:
    kind, owner, height, card = move_parts(move)
    if kind == codes.TAKE:
        return 1 if can_build(view, view.mover, view.discard_pile[view.discard_count - 1]) else _UNWANTED
    if kind == codes.BUILD:
        return _BUILDING - card
    if kind == codes.LOCK:
        return _LOCKING + height if height >= _LOWEST_TO_LOCK else _UNWANTED
    if kind == codes.ATTACK:
        if not raids or height < _LOWEST_TO_ATTACK:
            return _UNWANTED
        return _ATTACKING + (height * MAX_PLAYERS - owner) * 3 + dice_on(card)
    if kind == codes.DEFEND:
        return dice_on(D2) + 1 if card == STOP else dice_on(card)
    return 0


@kernel
def _any_card(view: View, moves: Moves, player: Player) -> int:
    """Uniform over the cards in the hand, counting every copy."""
    place = next_below(player, view.hand_count[view.mover])
    for index in range(moves.count):
        place -= view.hand[view.mover, move_parts(moves.code[index])[3]]
        if place < 0:
            return index
    return moves.count - 1


@kernel
def choose(tables: Tables, view: View, moves: Moves, player: Player) -> int:
    if view.decision == DISCARDING:
        return _any_card(view, moves, player)
    raids = record_at(_PARAMETERS, player.parameters).raids
    best, best_rank = 0, _UNWANTED
    for index in range(moves.count):
        rank = _rank(view, moves.code[index], raids)
        if rank > best_rank:
            best, best_rank = index, rank
    return best


@kernel
def _score(tables: Tables, view: View, moves: Moves, player: Player, out: Record) -> None:
    for index in range(moves.count):
        out.score[index] = _rank(view, moves.code[index], record_at(_PARAMETERS, player.parameters).raids)


_CHOOSE = choose_entry(choose, RULES)
_SCORE = score_entry(_score, RULES)


class Builder(ScoringPolicy):
    summary = "builds what it can, locks tall farms and never attacks"
    parameters_model = VersionedScoringParameters
    raids: ClassVar[bool] = False

    def at_its_best(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        return CompiledPolicy(_CHOOSE, np.array([(self.raids,)], _PARAMETERS))

    def scorer(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        return CompiledPolicy(_SCORE, np.array([(self.raids,)], _PARAMETERS))


class Raider(Builder):
    summary = "as builder, but spends its STOP cards on attacking the tallest farm"
    raids = True
