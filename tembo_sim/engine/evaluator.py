"""What moves are worth to a player, found by letting a compiled policy play on from what that player can see."""

from collections.abc import Sequence

import numpy as np

from tembo_sim.engine.contract.goal import Goal, Target
from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.contract.play import Players, StopFlag, lone_choice
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.errors import InputError, PolicyError, RuleError
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.jit.compiling import python_function
from tembo_sim.engine.jit.memory import address, aligned_zeros
from tembo_sim.engine.lineup import HOW_TO_COMPILE, Lineup, holds_gil
from tembo_sim.engine.search.rollouts import ROLLOUT, SANDBOX, TRY_IN_SAMPLES, is_clear_gain

_CANDIDATES, _FINALISTS = 10, 3
_FIRST_ROUND_SHARE = 4  # it has this many times fewer samples than the final


def standard_error(values: np.ndarray) -> float:
    """The standard error of the values' mean. It is not 0 when they all agree, since the next might not."""
    return float(np.sqrt((values.var(ddof=1) + 1 / len(values)) / len(values)))


class MoveEvaluator:
    """One policy plays on for every seat. Every method takes a view, never the true position. Threads may share it.

    With a `target`, to meet that is to win.
    """

    def __init__(self, match: Match, spec: PolicySpec, target: Target | None = None) -> None:
        if holds_gil(match.game, [spec]):
            raise InputError(f"policy {spec.label} is plain Python, and too slow for rollouts. {HOW_TO_COMPILE}")
        self.match, self.spec, self.stop = match, spec, StopFlag()
        self._lineup = Lineup(match, [spec] * match.seats)
        self._seated = self._lineup.seats[0]
        self._target, self._goal = target, (target.goal if target else Goal.win(match.game)).record(match.game)[0]

    def compile(self) -> None:
        """Compile or load what rollouts need, so that threads do not wait on one another."""
        self._lineup.compile()
        for entry in filter(None, (TRY_IN_SAMPLES, self._seated.policy.estimate)):
            entry.compiled()

    def results(
        self, view: Position, seat: int, moves: Sequence[Move], samples: int, key: int, short: bool = False
    ) -> np.ndarray:
        """ROLLOUT records of the seat's share of the win: a row for each move, and a column for each sample.

        The moves are legal ones or OWN_MOVE. Rollouts that are `short` end in the policy's estimate, if it has one.
        """
        rules, estimate = self.match.game.rules, self._seated.policy.estimate
        players = Players(self.match, self._lineup.seats)
        players.records["stop"] = address(self.stop.byte)
        space = [aligned_zeros(1, dtype) for dtype in (*[rules.state_dtype] * 3, rules.moves_dtype, rules.row_dtype)]
        shared = (
            address(self.match.bound_rules),
            address(players.records),
            estimate.address if short and estimate and not self._target else 0,
        )
        box = np.array([(*shared, *map(address, space), self._goal)], SANDBOX)
        rollouts = np.zeros((samples, len(moves)), ROLLOUT)
        rollouts["move"] = moves
        try:
            TRY_IN_SAMPLES(box[0], address(view.state), seat, key, samples, address(rollouts), len(moves))
        except RuleError:
            raise
        except Exception as error:
            raise PolicyError(f"In a rollout of policy {self.spec.label}: {type(error).__name__}: {error}") from error
        if self._target:
            rollouts["result"] = self._target.is_met(self._target.goal.sign * rollouts["result"])
        return rollouts.T

    def result(self, last: Position, seat: int) -> float:
        if self._target is None:
            return last.result(seat)
        score = last.row()[self._target.goal.name]
        return float(score is not None and self._target.is_met(score))

    def shortlist(self, view: Position, key: int) -> list[Move]:
        """The moves worth trying, the policy's own first: its best-scored ones or, with no scores, some at random."""
        legal = np.array(view.legal_moves())
        scores = self._lineup.policies[0].scores(
            self.match, self._seated.parameters, self.spec.files, view.state, legal
        )
        order = np.random.default_rng(key).permutation(len(legal))
        if scores is not None:
            order = order[np.argsort(-scores[order], kind="stable")]
        own = lone_choice(self._seated, view, legal, key)
        return legal[list(dict.fromkeys([own, *order[:_CANDIDATES]]))].tolist()

    def better_move(self, view: Position, played: Move, samples: int, key: int) -> Move:
        """A move that looks better than the one played, or else that one. Measure the gain with another key.

        The best of many noisy means is mostly the luckiest, so a move must clearly beat the policy's own to replace it.
        """
        seat, shortlist = view.seat, self.shortlist(view, key)
        own, others = shortlist[0], [move for move in shortlist[1:] if move != played]
        if len(others) > _FINALISTS:
            first = self.results(view, seat, others, max(2, samples // _FIRST_ROUND_SHARE), ~key, short=True)
            others = [others[place] for place in np.argsort(-first["result"].mean(axis=1), kind="stable")[:_FINALISTS]]
        moves = [own, played, *others]
        results = dict(zip(moves, self.results(view, seat, moves, samples, key, short=True)["result"], strict=True))
        leader = max(results, key=lambda move: results[move].mean())
        lead = results[leader] - results[own]
        # The 1 allows for a whole game's difference in the next sample, as `standard_error` does.
        best = leader if python_function(is_clear_gain)(lead.sum(), lead @ lead + 1) else own
        return best if results[best].mean() > results[played].mean() else played
