"""Train a brain: its first weights, and what each batch does to them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from tembo_sim.engine.jit.compiling import compile_together
from tembo_sim.engine.jit.memory import address, aligned_zeros
from tembo_sim.engine.learning import records
from tembo_sim.engine.learning.adam import ADAM, STEP_PART
from tembo_sim.engine.learning.arena import Arena, Readers
from tembo_sim.engine.learning.brain import Brain
from tembo_sim.engine.learning.loop import OnEach
from tembo_sim.engine.learning.records import BIAS_ROW, BRANCH, CHANCE_ROW, MOST_ROWS, ROW, TRUNK, TRUST_ROW, VALUE_ROW
from tembo_sim.engine.learning.self_play import PLAY_SHARD
from tembo_sim.engine.learning.shard import MATCH, SHARD, SHARDS
from tembo_sim.engine.learning.stock import SET_UP, STOCK, TAKE_STOCK

_ROOM = {"features": 2**20, "changes": 2**18, "links": 2**19, "options": 2**15, "decisions": 2**11}
_FIRST_TRUST, _FIRST_FEATURE_SPREAD, _FIRST_SPREAD = 3.0, 0.05, 0.05
_ROWS_A_PART = 512  # a thread takes longer to wake than Adam takes over fewer
_TEMPERATURE_WITH_NO_SECRETS = 0.25  # a bot with secrets must keep mixing its moves, or it could be read


@dataclass(frozen=True)
class Recipe:
    """The rate, the entropy bonus and the exploration all fall to 0 over a training."""

    rate: float = 0.002
    batch: int = 500  # decisions
    persistence: float = 0.85  # the lambda of the advantages
    value_persistence: float = 0.7  # and of the values of moves
    entropy: float = 0.03
    exploration: float = 0.5  # the pull towards even chances, shared among a game's decisions
    move_cost: float = 1e-4  # so that a free move is not repeated for nothing


class _Shard:
    """A SHARD record, with all that it points to."""

    def __init__(self, brain: Brain, matches: np.ndarray, readers: Readers) -> None:
        (layout, size), rules = readers.work_layout(_ROOM), readers.arena.rules
        self.record, self._space = aligned_zeros(1, SHARD), aligned_zeros(size, np.uint8)
        self.work = self._space[: records.WORK.itemsize].view(records.WORK)
        self._new_ids = np.zeros(records.MOST_NEW_IDS, np.int32)
        for name in records.LAYOUT.names or ():
            self.work[name] = layout[name] + (0 if name == "world_stride" else address(self._space))
        self.work["brain"], self.work["new_ids"] = address(brain.record), address(self._new_ids)
        dtypes = {"state": rules.state_dtype, "seen": rules.state_dtype, "moves": rules.moves_dtype}
        self._arrays = {name: aligned_zeros(1, dtype) for name, dtype in dtypes.items()}
        self._arrays |= {"gradients": aligned_zeros(MOST_ROWS, ROW), "work": self.work, "matches": matches}
        for name, array in self._arrays.items():
            self.record[name] = address(array)
        for name, room in _ROOM.items():
            self.record[f"{name}_room"] = room
        self.record["match_count"], self.record["cooperative"] = len(matches), readers.arena.cooperative

    def take_new_ids(self) -> np.ndarray:
        count, self.work["new_id_count"] = int(self.work["new_id_count"][0]), 0
        return self._new_ids[:count]


def _unvarying_constants(arenas: Sequence[Arena]) -> set[str]:
    values: dict[str, set[float]] = {}
    for arena in arenas:
        for inputs in Readers(arena, lambda name, style: records.NONE).inputs:
            for name, value in inputs.givens.items():
                values.setdefault(name, set()).add(value)
    return {name for name, seen in values.items() if len(seen) == 1}


class Training:
    """Improves a brain in place. Neither the number of `jobs` nor the machine changes the result.

    It plays its games from `first_game` on, in turn in each arena. `stock` is a STOCK record.
    """

    def __init__(self, brain: Brain, arenas: Sequence[Arena], recipe: Recipe, seed: int, first_game: int = 0) -> None:
        compile_together(PLAY_SHARD, STEP_PART, SET_UP, TAKE_STOCK)
        self._brain, self._generator = brain, np.random.default_rng([seed % 2**63, first_game])
        is_new, stock = brain.rows == records.FIRST_FEATURE_ROW, np.zeros(1, STOCK)
        stock[["rate", "entropy", "exploration"]] = recipe.rate, recipe.entropy, recipe.exploration
        stock["spread"], stock["is_new"], stock["sign"] = _FIRST_SPREAD, is_new, arenas[0].goal["sign"]
        any_id = partial(brain.any_id, but=_unvarying_constants(arenas))
        self._readers = [Readers(arena, any_id) for arena in arenas]
        matches = np.array([(address(each.arena.bound_rules), address(each.records)) for each in self._readers], MATCH)
        self._shards = [_Shard(brain, matches, self._readers[0]) for _ in range(SHARDS)]
        for number, shard in enumerate(self._shards):
            shard.record[["seed", "next_game"]] = seed, first_game + number
            shard.record["quota"] = recipe.batch // SHARDS
            for name in ("persistence", "value_persistence", "move_cost"):
                shard.record[name] = getattr(recipe, name)
        self._adam, self._moments = np.zeros(1, ADAM)[0], [aligned_zeros(MOST_ROWS, ROW) for _ in range(2)]
        self._adam["weights"], self._adam["rows"] = address(brain.weights), brain.rows
        self._adam["means"], self._adam["squares"] = map(address, self._moments)
        self._adam["shards"] = [address(shard.record) for shard in self._shards]
        self._adam["mean_start"] = self._adam["square_start"] = 1
        has_secrets = not arenas[0].cooperative and any(each.inputs[0].has_secrets for each in self._readers)
        brain.record["temperature"] = 1.0 if has_secrets else _TEMPERATURE_WITH_NO_SECRETS
        self.stock, self._shard_records = stock[0], [shard.record[0] for shard in self._shards]
        if is_new:
            self._draw_first_weights()

    def _noise(self, spread: float, *shape: int) -> np.ndarray:
        return (self._generator.random(shape) * 2 - 1) * (1.7 * spread)

    def _draw_first_weights(self) -> None:
        weights, signs = self._brain.weights, np.resize([-1.0, 1.0], TRUNK)
        weights["trunk"][:TRUNK, :BRANCH] = self._noise(0.04, TRUNK, BRANCH)
        weights["trunk"][:TRUNK, BRANCH:] = self._noise(0.1, TRUNK, BRANCH)
        weights["branch"][:TRUNK] = self._noise(0.01, TRUNK, BRANCH)
        weights["branch"][BIAS_ROW], weights["trunk"][VALUE_ROW] = 0.3 * signs[:BRANCH], 0.02 * signs
        weights["branch"][[VALUE_ROW, CHANCE_ROW]] = self._noise(0.02, 2, BRANCH)
        weights["trunk"][TRUST_ROW, 0] = round(math.log(_FIRST_TRUST), 3)

    def _add_new_features(self) -> None:
        ids = np.concatenate([shard.take_new_ids() for shard in self._shards])
        rows, weights = self._brain.add_rows(np.unique(ids)), self._brain.weights
        weights["trunk"][rows] = self._noise(_FIRST_FEATURE_SPREAD, len(rows), TRUNK)
        weights["branch"][rows] = self._noise(_FIRST_FEATURE_SPREAD, len(rows), BRANCH)
        self._adam["rows"] = self._brain.rows

    def batch(self, share: float, on_each: OnEach) -> tuple[float, float, float]:
        SET_UP(self.stock, self._adam, share)
        on_each(PLAY_SHARD, self._shard_records)
        parts = min(SHARDS, 1 + self._brain.rows // _ROWS_A_PART)
        on_each(partial(STEP_PART, self._adam, parts), range(parts))
        if TAKE_STOCK(self.stock, self._adam, self._brain.record[0]):
            self._add_new_features()
        games, _, effort, wins, *_ = self.stock["batch"].item()
        return games, wins, effort
