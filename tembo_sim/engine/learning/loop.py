"""The loop that trains every network: play a batch of games on all cores, take one step up the gradient, and again."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

from tembo_sim.engine.core.training_news import TrainingProgress

_WIN_RATE_MEMORY = 0.98  # a batch

OnEach = Callable[[Callable[[Any], Any], Sequence[Any]], list[Any]]  # as `map`, but shared among the threads
# It is given the share of the budget that is spent, which sets its rates. It returns its games, wins and effort.
Batch = Callable[[float, OnEach], tuple[float, float, float]]


class Budget(NamedTuple):
    """A training ends when it reaches either limit. Effort counts the work done, and so is the same on any machine."""

    games: int
    effort: float = math.inf


def _on_each(helpers: ThreadPoolExecutor, threads: int, task: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
    """A batch can take a millisecond. So this thread works too, and waits for no helper that has yet to wake."""
    results: list[Any] = [None] * len(items)
    left = iter(range(len(items)))

    def work() -> None:
        for number in left:
            results[number] = task(items[number])

    called = [helpers.submit(work) for _ in range(min(threads, len(items)) - 1)]
    work()
    for helper in called:
        if not helper.cancel():
            helper.result()
    return results


def run_batches(batch: Batch, budget: Budget, threads: int) -> Iterator[TrainingProgress]:
    """Give the progress after each batch."""
    share = all_games = all_effort = recent_wins = recent_games = 0.0
    with ThreadPoolExecutor(threads) as helpers:
        while share < 1:
            games, wins, effort = batch(share, partial(_on_each, helpers, threads))
            all_games, all_effort = all_games + games, all_effort + effort
            recent_wins, recent_games = _WIN_RATE_MEMORY * recent_wins + wins, _WIN_RATE_MEMORY * recent_games + games
            share = min(1.0, max(all_games / budget.games, all_effort / budget.effort))
            yield TrainingProgress(int(all_games), share, recent_wins / recent_games)
