"""A policy's estimate of its chances at each decision of games that were played, and after other moves than its own."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.play import Players, Seated
from tembo_sim.engine.contract.policy import BuiltinPolicy, PolicyParameters, PolicySpec, searches
from tembo_sim.engine.contract.scoring_policy import ScoringPolicy
from tembo_sim.engine.core.records import BoundRules
from tembo_sim.engine.core.rng import below, substream
from tembo_sim.engine.core.rules import (
    ANY_MOVES,
    BOUND_RULES,
    GAME_OVER,
    Move,
    apply_move,
    drop_restricted,
    list_moves,
    observe_state,
    sample_state,
    seat_result,
    seat_to_move,
)
from tembo_sim.engine.core.seat import PLAYER
from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import Address, address, aligned_zeros, call_float, copy_bytes, record_at, record_dtype
from tembo_sim.engine.lineup import holds_gil, policy_of, seat_policy
from tembo_sim.engine.search.rollouts import PLAY_ON, Sandbox, policy_move, restart

_STATES = ("world", "state", "seen", "known")
_BOX = record_dtype(*((name, "i8") for name in ("rules", "players", "estimate", *_STATES, "moves", "cooperative")))

# One decision of a game. `game` and `move` are given. `chance` is that of the seat to move, or NaN if there is none.
STEP = record_dtype(("game", "i8"), ("move", "i8"), ("seat", "i8"), ("chance", "f8"))
# Where a move leads: to an estimate or, if the game `is_over`, to a result.
PROSPECT = record_dtype(("chance", "f8"), ("is_over", "i8"))
_KEY = record_dtype(("value", "i8"))
_PLAYER_SIZE, _STEP_SIZE, _PROSPECT_SIZE = PLAYER.itemsize, STEP.itemsize, PROSPECT.itemsize


@kernel
def _estimate_now(box: Sandbox, rules: BoundRules, seat: int) -> float:
    observe_state(rules, box.state, seat, box.seen)
    player = record_at(PLAYER, box.players + seat * _PLAYER_SIZE)
    return call_float(box.estimate, (rules.tables, box.seen, box.seen, box.moves, player))


@kernel
def _follow(box: Sandbox, firsts: Address, steps: Address, count: int, states: Address) -> None:
    rules, game = record_at(BOUND_RULES, box.rules), -1
    for index in range(count):
        step = record_at(STEP, steps + index * _STEP_SIZE)
        if step.game != game:
            game = step.game
            copy_bytes(box.world, firsts + game * rules.state_size, rules.state_size)
            restart(box, rules, 1)
        copy_bytes(states + index * rules.state_size, box.state, rules.state_size)
        step.seat = seat_to_move(rules, box.state)
        chance = _estimate_now(box, rules, step.seat)
        step.chance = math.nan if chance == PLAY_ON else chance
        apply_move(rules, box.state, step.move)


@kernel
def _look_past(box: Sandbox, rules: BoundRules, move: Move, whose: int, prospect: Record) -> None:
    """Play on until the mover's side decides again and has an estimate."""
    while True:
        apply_move(rules, box.state, move)
        seat = seat_to_move(rules, box.state)
        prospect.is_over = seat == GAME_OVER
        if seat == GAME_OVER:
            prospect.chance = seat_result(rules, box.state, whose)
            return
        if box.cooperative or seat == whose:
            prospect.chance = _estimate_now(box, rules, seat)
            if prospect.chance != PLAY_ON:
                return
        move = policy_move(box, rules, seat)


@kernel
def _other_move(box: Sandbox, rules: BoundRules, seat: int, own: Move, key: int) -> Move:
    """One at random, or `own` if there is no other."""
    moves = record_at(ANY_MOVES, box.moves)
    list_moves(rules, box.state, moves)
    drop_restricted(rules, box.state, moves, record_at(PLAYER, box.players + seat * _PLAYER_SIZE).never)
    if moves.count == 1:
        return own
    move = moves.code[below(key, moves.count - 1)]
    return moves.code[moves.count - 1] if move == own else move


@kernel
def _try_others(box: Sandbox, states: Address, keys: Address, count: int, samples: int, prospects: Address) -> None:
    rules = record_at(BOUND_RULES, box.rules)
    for index in range(count):
        state, own = states + index * rules.state_size, 0
        seat = seat_to_move(rules, state)
        observe_state(rules, state, seat, box.known)
        for sample in range(samples):
            key = substream(record_at(_KEY, keys + 8 * index).value, sample)
            sample_state(rules, box.known, substream(key, 0), box.world)
            restart(box, rules, substream(key, 1))
            if sample == 0:
                own = policy_move(box, rules, seat)
            other = _other_move(box, rules, seat, own, substream(key, 2))
            for which in range(2):
                restart(box, rules, substream(key, 3))
                prospect = record_at(PROSPECT, prospects + (2 * (index * samples + sample) + which) * _PROSPECT_SIZE)
                _look_past(box, rules, other if which else own, seat, prospect)


_FOLLOW = Entry(_follow, None, _BOX, int, int, int, int)
_TRY_OTHERS = Entry(_try_others, None, _BOX, int, int, int, int, int)


def without_dials(policy: BuiltinPolicy, spec: PolicySpec) -> PolicySpec:
    """The same bot, with none of its dials turned."""
    dials = {*PolicyParameters.model_fields, "plausible", *(policy.dials if isinstance(policy, ScoringPolicy) else ())}
    return replace(spec, parameters={name: value for name, value in spec.parameters.items() if name not in dials})


def first_to_estimate(match: Match, specs: Sequence[PolicySpec]) -> Seated | None:
    for spec in (each.innermost for each in specs):
        policy = policy_of(match.game, spec)
        if not holds_gil(match.game, [spec]) and not searches(policy):
            seated = seat_policy(match, policy, without_dials(policy, spec))
            if seated.policy.estimate:
                return seated
    return None


class ChanceReader:
    """`judge` is a policy that estimates its chances. Threads may share it."""

    def __init__(self, match: Match, judge: Seated) -> None:
        assert judge.policy.estimate is not None
        self.match, self.judge, self._estimate = match, judge, judge.policy.estimate.address
        self._follow, self._try_others = _FOLLOW.compiled(), _TRY_OTHERS.compiled()

    def _call(self, entry: Callable[..., None], *arguments: int) -> None:
        match, rules = self.match, self.match.game.rules
        players = Players(match, [self.judge] * match.seats)
        space = [aligned_zeros(1, dtype) for dtype in (*[rules.state_dtype] * len(_STATES), rules.moves_dtype)]
        shared = address(match.bound_rules), address(players.records), self._estimate
        box = np.array([(*shared, *map(address, space), match.game.cooperative)], _BOX)
        entry(box[0], *arguments)

    def follow(self, firsts: np.ndarray, games: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """From each game's first state and its moves: a STEP for every decision, and the state in which it was made."""
        steps = np.zeros(sum(map(len, games)), STEP)
        steps["game"], steps["move"] = np.repeat(range(len(games)), list(map(len, games))), np.concatenate(games)
        states = aligned_zeros(len(steps), firsts.dtype)
        self._call(self._follow, address(firsts), address(steps), len(steps), address(states))
        return steps, states

    def try_others(self, states: np.ndarray, keys: np.ndarray, samples: int) -> np.ndarray:
        """PROSPECT records by state and sample of the mover's view: after the judge's move, and after another."""
        given, keys = aligned_zeros(len(states), self.match.game.rules.state_dtype), np.array(keys, np.int64)
        given.view(np.uint8)[:] = np.ascontiguousarray(states).view(np.uint8).ravel()
        prospects = np.zeros((len(states), samples, 2), PROSPECT)
        self._call(self._try_others, address(given), address(keys), len(given), samples, address(prospects))
        return prospects
