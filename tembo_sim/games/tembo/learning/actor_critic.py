"""What each batch of training does to Tembo's networks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.core.training_news import watcher
from tembo_sim.engine.jit.memory import address, aligned_zeros
from tembo_sim.engine.learning.loop import Budget, OnEach, run_batches
from tembo_sim.engine.learning.shampoo import Shampoo
from tembo_sim.games.tembo.bots.features.move import FAMILIES
from tembo_sim.games.tembo.bots.network import WEIGHTS
from tembo_sim.games.tembo.bots.skilled import weigher_with
from tembo_sim.games.tembo.bots.weights import Layers, by_feature, fill_record, level_sums
from tembo_sim.games.tembo.learning.gradients import buffer_gradients
from tembo_sim.games.tembo.learning.rollout_buffer import BUFFER, FILL_BUFFER

_BUFFERS_A_BATCH = 2
_WARM_UP_BATCHES = 75  # the rate rises over these, since full early steps would spoil weights that are already good
_BY_FAMILY = ("features", "sketches")


@dataclass(frozen=True)
class Schedule:
    """Each pair is a value at the start and at the end, with a straight line between."""

    rate: tuple[float, float]
    entropy_bonus: tuple[float, float]
    reward_shaping: tuple[float, float]  # the most that a loss pays, for the way covered
    persistence: float = 0.75
    thrift_share: float = 0.0  # of games in which a win pays more for what is left
    thorough_share: float = 0.05  # of decisions at which every move is scored, and the screen learns
    haste: float = 0.07  # the weight of a sooner win
    games_a_batch: int = 64


def _matrices(layers: Layers) -> list[np.ndarray]:
    """Views of the layers as matrices, with each family's rows apart."""
    whole = [layer.reshape(len(layer), -1) for name, layer in layers.items() if name not in _BY_FAMILY]
    return whole + [rows for name in _BY_FAMILY for rows in layers[name].reshape(FAMILIES, -1, layers[name].shape[-1])]


def _by_stored_steps(parts: list[Layers], names: Iterable[str]) -> Layers:
    gradients = {name: sum((part[name] for part in parts[1:]), parts[0][name]) for name in names}
    by_step = level_sums().transpose(0, 2, 1) @ by_feature(gradients["features"])
    gradients["features"] = by_step.reshape(gradients["features"].shape)
    gradients["sketches"] = np.ascontiguousarray(gradients["sketches"][:, :, ::-1].cumsum(axis=2)[:, :, ::-1])
    return gradients


def _between(pair: tuple[float, float], share: float) -> float:
    return pair[0] + share * (pair[1] - pair[0])


def fit(layers: Layers, version: int, matches: Sequence[Match], schedule: Schedule, games: int, seed: int) -> None:
    """Improve `layers` in place. Each game is of a match drawn at random."""
    all_rules = np.concatenate([match.bound_rules for match in matches])
    record, optimisers = aligned_zeros(1, WEIGHTS), [Shampoo(matrix) for matrix in _matrices(layers)]
    buffers = [aligned_zeros(1, BUFFER)[0] for _ in range(_BUFFERS_A_BATCH)]
    for buffer in buffers:
        buffer["weigher"] = weigher_with(record)[0]
        buffer["all_rules"], buffer["rules_count"], buffer["seed"] = address(all_rules), len(all_rules), seed
        buffer["persistence"], buffer["thrift_share"] = schedule.persistence, schedule.thrift_share
        if version > 1:
            buffer["thorough_share"], buffer["haste"] = schedule.thorough_share, schedule.haste

    def play_and_learn(buffer: np.void) -> Layers:
        FILL_BUFFER(buffer)
        return buffer_gradients(buffer, layers, version)

    def batch(share: float, on_each: OnEach) -> tuple[int, int, int]:
        first = played = round(share * games)
        fill_record(record, layers, level_sums() @ by_feature(layers["features"]), version)
        for buffer in buffers:
            count = min(schedule.games_a_batch // _BUFFERS_A_BATCH, games - played)
            buffer["first_game"], buffer["games"], played = played, count, played + count
            buffer["entropy_bonus"] = _between(schedule.entropy_bonus, share)
            buffer["reward_shaping"] = _between(schedule.reward_shaping, share)
        gradients = _matrices(_by_stored_steps(on_each(play_and_learn, buffers), layers))
        rate = _between(schedule.rate, share) * min(1.0, (first / schedule.games_a_batch + 1) / _WARM_UP_BATCHES)
        on_each(lambda number: optimisers[number].step(gradients[number], rate), range(len(optimisers)))
        return played - first, sum(int(buffer["wins"]) for buffer in buffers), 0

    tell, jobs = watcher()
    with threadpool_limits(1):
        for news in run_batches(batch, Budget(games), min(jobs, _BUFFERS_A_BATCH)):
            tell(replace(news, is_done=news.share == 1))
