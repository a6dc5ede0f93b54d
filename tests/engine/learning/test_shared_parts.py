"""What every network's training has in common."""

import threading

import numpy as np
import pytest

from tembo_sim.engine.jit.compiling import python_function
from tembo_sim.engine.learning.advantages import look_back
from tembo_sim.engine.learning.loop import Budget, run_batches
from tembo_sim.engine.learning.shampoo import Shampoo


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("budget", [Budget(40), Budget(1000, effort=8)])
def test_the_loop_ends_at_either_limit(budget, threads):
    shares = []

    def batch(share, on_each):
        shares.append(share)
        assert on_each(lambda number: 2 * number, range(50)) == list(range(0, 100, 2))
        return 10, 3, 2

    news = list(run_batches(batch, budget, threads))
    assert shares == [0, 0.25, 0.5, 0.75]
    assert (news[-1].games, news[-1].share, news[-1].win_rate) == (40, 1, pytest.approx(0.3))


@pytest.mark.parametrize("failing", range(4))
def test_a_failure_on_any_thread_ends_the_training(failing):
    def batch(share, on_each):
        on_each(lambda number: 1 / (number - failing), range(4))
        return 1, 0, 0

    with pytest.raises(ZeroDivisionError):
        list(run_batches(batch, Budget(1), 3))


def test_two_threads_work_at_once():
    meeting = threading.Barrier(2, timeout=120)

    def batch(share, on_each):
        assert sorted(on_each(lambda _: meeting.wait(), range(2))) == [0, 1]
        return 1, 0, 0

    assert len(list(run_batches(batch, Budget(3), 2))) == 3


def test_an_advantage_is_the_fading_sum_of_later_changes_in_the_estimate():
    estimates, target = [0.5, 0.2, 0.9], 1.0
    changes = np.diff([*estimates, target])
    for decision in (2, 1, 0):
        advantage, target = python_function(look_back)(target, estimates[decision], 0.8)
        assert advantage == pytest.approx(changes[decision:] @ 0.8 ** np.arange(3 - decision))


def test_shampoo_fits_inputs_that_are_nearly_alike():
    chance = np.random.default_rng(1)
    inputs = (chance.normal(size=(400, 1)) + 0.05 * chance.normal(size=(400, 12))).astype(np.float32)
    truth, weights = chance.normal(size=(12, 3)).astype(np.float32), np.zeros((12, 3), np.float32)
    optimiser = Shampoo(weights)
    for rate in np.linspace(0.05, 0, 1500):
        batch = inputs[chance.integers(400, size=64)]
        optimiser.step(batch.T @ (batch @ (truth - weights)), float(rate))
    assert weights == pytest.approx(truth, abs=0.05)
