"""Fit the learner to a match."""

from functools import cache

import numpy as np

from tembo_sim.engine.contract.goal import goal_of
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import CompiledPolicy
from tembo_sim.engine.contract.scoring_policy import score_entry
from tembo_sim.engine.jit.memory import address
from tembo_sim.engine.learning import playing
from tembo_sim.engine.learning.arena import Arena, Readers
from tembo_sim.engine.learning.brain import Brain

_LEAST_GAIN = 0.01  # of a win, or of what is worth as much to the bot
_score_entry = cache(score_entry)


def arena_of(match: Match) -> Arena:
    game = match.game
    return Arena(
        game.rules,
        match.bound_rules,
        match.seats,
        game.cooperative,
        goal_of(game).record(game),
        lambda inputs, seat: game.views._declare_inputs(inputs, match, seat),
    )


class SeatedBrain:
    """A brain that is ready for any seat of a match."""

    def __init__(self, brain: Brain, match: Match) -> None:
        self._match, self._seated = match, np.zeros(1, playing.SEATED)
        readers = Readers(arena_of(match), brain.known_id)
        self._seated["layout"], self._size = readers.work_layout()
        self._seated[["brain", "readers"]] = address(brain.record), address(readers.records)
        self._held, self._score_worth = (brain, readers, match), float(brain.record["score_worth"][0])

    @property
    def chooser(self) -> CompiledPolicy:
        return CompiledPolicy(
            playing.CHOOSE,
            self._seated,
            playing.MEMORY_SIZE,
            self._size,
            refers_to=self._held,
            estimate=playing.ESTIMATE_CHANCE,
            estimate_score=playing.ESTIMATE_SCORE,
            least_gains=(_LEAST_GAIN, _LEAST_GAIN / max(abs(self._score_worth), 1e-9)),
        )

    @property
    def scorer(self) -> CompiledPolicy:
        self._seated["score"] = playing.SCORE.address
        entry = _score_entry(playing.score_by_address, self._match.game.rules)
        return CompiledPolicy(entry, self._seated, scratch_size=self._size, refers_to=self._held)
