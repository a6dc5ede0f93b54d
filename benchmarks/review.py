"""Whether reviews of Tembo can be trusted, and how long one takes.

    python benchmarks/review.py [--size 0.1] [--only calibration]

Three players at support 0, on journeys 1 to 12 in turn. At size 1 it takes about eight minutes of CPU time.
"""

import statistics
import time
from collections.abc import Iterator
from itertools import count, islice

import numpy as np
import polars as pl
from _options import new_parser, scaled

from tembo_sim import analysis
from tembo_sim.analysis.reviewing.blame import QUICKER
from tembo_sim.analysis.reviewing.decisions import judge_decisions
from tembo_sim.analysis.reviewing.verdicts import CARDS, verdict
from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.evaluator import MoveEvaluator
from tembo_sim.engine.lineup import Lineup
from tembo_sim.engine.search.rollouts import OWN_MOVE
from tembo_sim.experiment.results.replay import Replay
from tembo_sim.games import builtin_game
from tembo_sim.statistics.intervals import Z95, wilson

SEED, SKILLED, TEMBO = 20_260_113, PolicySpec("skilled"), builtin_game("tembo")
ROLLOUTS = TEMBO.insight.review_rollouts
MATCHES = [Match(TEMBO, TEMBO.setup(journey=str(journey), players=3, support=0)) for journey in range(1, 13)]
LEAST_BLUNDER = 0.3


def review_rollouts(size: float) -> int:
    """The default, unless the size is so small that only a game or two are reviewed."""
    return ROLLOUTS if size >= 0.1 else 12


def play_on(position: Position, policy: str, deal: int) -> tuple[int, ...]:
    lineup = Lineup(position.match.starting_at(position), [PolicySpec(policy)] * position.match.seats)
    return tuple(lineup.play(SEED, np.array([deal]), np.array([0])).moves.tolist())


def games(policy: str) -> Iterator[Replay]:
    for deal in count():
        first = MATCHES[deal % len(MATCHES)].deal(SEED, deal)
        yield Replay(first.match, first, play_on(first, policy, deal), {"deal": deal}, SEED, kept=True)


def rollouts(position: Position, moves: list[int], samples: int, key: int) -> np.ndarray:
    view = position.observe(position.seat)
    return MoveEvaluator(position.match, SKILLED).results(view, view.seat, moves, samples, key)["result"].mean(axis=1)


def mean(values: list[float]) -> str:
    margin = Z95 * statistics.stdev(values) / len(values) ** 0.5
    return f"{100 * statistics.mean(values):+.2f} ± {100 * margin:.2f} points"


def calibration(size: float) -> None:
    """The chance at one random decision of each of skilled's games, against how the game ended."""
    pick, pairs = np.random.default_rng(SEED), []
    for deal, game in enumerate(islice(games("skilled"), scaled(800, size, 5))):
        *positions, last = game.positions()
        at = pick.integers(50)  # drawn without a look at the game's length, which says how it ended
        if at < len(positions):
            pairs.append((rollouts(positions[at], [OWN_MOVE], ROLLOUTS, deal)[0], last.result(0)))
    chances, won = np.array(pairs).T
    fifths = np.minimum(4, (5 * chances).astype(int))
    print("| `chance` | games | mean `chance` | won |\n|---|--:|--:|--:|")
    for fifth in np.unique(fifths):
        these = fifths == fifth
        low, high = wilson(won[these].sum(), these.sum())
        shares = f"{chances[these].mean():.1%} | {won[these].mean():.1%} ({100 * low:.1f} to {100 * high:.1f})"
        print(f"| {20 * fifth}% to {20 * fifth + 20}% | {these.sum()} | {shares} |")


def luck(size: float) -> None:
    """Few rollouts add noise but no bias, so this spends its time on more games."""
    for policy in ("skilled", "family"):
        some = islice(games(policy), scaled(60, size, 2))
        tables = [judge_decisions(game.first, game.moves, SKILLED, 10, 1, None) for game in some]
        moves = statistics.mean(map(len, tables))
        print(f"Luck a move in {len(tables)} games of {policy}: {mean([t['luck'].sum() / moves for t in tables])}")


def with_blunder(game: Replay, pick: np.random.Generator) -> tuple[Replay, int] | None:
    """The game with the worst of a few random moves in place of one of its own, if that is clearly a blunder."""
    at = int(pick.integers(len(game.moves)))
    position = game.positions()[at]
    tried = pick.choice(position.legal_moves(), 8).tolist()
    worst = tried[rollouts(position, tried, 16, 1).argmin()]
    own, planted = rollouts(position, [game.moves[at], worst], ROLLOUTS, 2)
    if own - planted < LEAST_BLUNDER:
        return None
    moves = (*game.moves[:at], worst, *play_on(next(position.after_each([worst])), "skilled", 0))
    return Replay(game.match, game.first, moves, game.row, SEED, kept=True), at


def remeasured(game: Replay, table: pl.DataFrame, at: int) -> float:
    position = game.positions()[at]
    best, played = rollouts(position, [TEMBO.notation.find_move(position, table["best"][at]), game.moves[at]], 500, 3)
    return best - played


def blunders(size: float) -> None:
    """skilled makes the other moves, and one of those may be worse still, so a rival is measured again."""
    pick, ranks = np.random.default_rng(SEED), []
    for game, at in islice(filter(None, (with_blunder(game, pick) for game in games("skilled"))), scaled(16, size)):
        table = analysis.review(game, rollouts=review_rollouts(size))
        ranks.append(int((table["cost"] > table["cost"][at]).sum()) + 1)
        if ranks[-1] > 1:
            rival = int(table["cost"].to_numpy().argmax())
            costs = (
                f"move {n + 1} {table['cost'][n]:.0%}, again {remeasured(game, table, n):.0%}" for n in (at, rival)
            )
            print("Planted: {}. Costliest: {}.".format(*costs))
    print(f"Where a planted blunder of {LEAST_BLUNDER:.0%} or more ranks among the costs: {sorted(ranks)}")


def errors(size: float) -> None:
    """Lost games of a family, reviewed twice with other samples, and once as quickly as `losses` does."""
    lost = (game for game in games("family") if not game.positions()[-1].result(0))
    pairs, blamed, close = [], [], []
    for game in islice(lost, scaled(8, size)):
        one, other = (analysis.review(game, rollouts=review_rollouts(size), seed=seed) for seed in (1, 2))
        quick = judge_decisions(game.first, game.moves, SKILLED, review_rollouts(size) // QUICKER, 3, None, quick=True)
        pairs.append(one.join(other, "decision", suffix="_again"))
        blamed.append([verdict(table).cause != CARDS for table in (one, other, quick)])
        close.append(verdict(one).close or verdict(other).close)
    both = pl.concat(pairs)
    for name in ("chance", "cost", "luck"):
        stated = np.hypot(both[f"{name}_error"], both[f"{name}_error_again"]).to_numpy()
        apart = (both[name] - both[f"{name}_again"]).abs().to_numpy()
        within, typical = np.mean(apart[stated > 0] <= Z95 * stated[stated > 0]), both[f"{name}_error"].mean()
        print(f"{name}: mean error {100 * typical:.1f} points; two reviews agree within their errors in {within:.0%}")
    first, *others = np.array(blamed).T
    unwarned = (first != others[0]) & ~np.array(close)
    print(f"Close calls: {sum(close)}. Other losses on which two reviews differ: {unwarned.sum()}")
    for name, again in zip(("second", "quick"), others, strict=True):
        print(f"A {name} review agrees on choices or cards in {(first == again).sum()} of {len(first)} losses")


def speed(size: float) -> None:
    analysis.review(next(games("skilled")), rollouts=10)
    for policy in ("skilled", "family"):
        cpu, wall, costs = [], [], []
        for game in islice(games(policy), scaled(6, size, 2)):
            started = time.process_time(), time.perf_counter()
            costs.append(analysis.review(game, rollouts=review_rollouts(size))["cost"].sum())
            cpu.append(time.process_time() - started[0])
            wall.append(time.perf_counter() - started[1])
        seconds = f"{statistics.mean(cpu):.1f} s of CPU (at most {max(cpu):.1f}), {statistics.mean(wall):.1f} s in all"
        print(f"A game of {policy}: {seconds}; its moves cost {mean(costs)}")


def main() -> None:
    checks = {check.__name__: check for check in (speed, calibration, luck, blunders, errors)}
    parser = new_parser(__doc__)
    parser.add_argument("--only", choices=checks)
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else checks:
        checks[name](arguments.size)


if __name__ == "__main__":
    main()
