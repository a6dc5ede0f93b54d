"""Teach `learned` a course: train it, try it against search, and carry on or start again if it needs that."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tembo_sim.engine.contract.base_game import AnyGame
from tembo_sim.engine.contract.course import Course
from tembo_sim.engine.contract.goal import goal_of
from tembo_sim.engine.contract.lookahead_policy import Lookahead, LookaheadParameters
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.play import Seated, StopFlag, play_compiled
from tembo_sim.engine.contract.policy import CompiledPolicy, PolicyParameters, RandomPolicy
from tembo_sim.engine.contract.search_policy import SearchParameters, TreeSearch
from tembo_sim.engine.contract.seated_brain import SeatedBrain, arena_of
from tembo_sim.engine.core.training_news import TrainingProgress
from tembo_sim.engine.jit.memory import address
from tembo_sim.engine.learning.brain import Brain
from tembo_sim.engine.learning.loop import Budget, run_batches
from tembo_sim.engine.learning.shard import SHARDS
from tembo_sim.engine.learning.training import Recipe, Training
from tembo_sim.engine.search.rollouts import WORTH_OF_ROW

DEFAULT_BUDGET = Budget(games=1_000_000, effort=3.5e9)  # about a minute on two cores
MOST_TRAININGS = 3
RECIPE = Recipe()

_FIRST_TRIAL_DEAL = 2**40  # far beyond the deals of any run
_FEWEST_TRIALS, _MOST_TRIALS = 16, 400  # games
_MOST_OVERRUN = 8  # a trial is left out if its fewest games would cost this many times its share
_TRIAL_SHARE = 0.1  # of the work of a training, for each kind of trial
_LAST_TRIAL_SHARES = 3  # the trial that a designer is told of gets this many of those
_LEAST_TRIAL_WORK = 20_000  # decisions
_MOVES_A_DECISION = 20  # about how many random moves of a search cost as much as one of the bot's decisions
_FEWEST_SIMULATIONS, _LOOKAHEAD_SIMULATIONS = 10, 100
_SHORT_ROLLOUT = 4  # about how many decisions a rollout has, if an estimate ends it
_STILL_IMPROVING = 0.3  # its gain over the second half of a training, in standard deviations of a game's result

_NO_WEAKNESS = PolicyParameters.model_construct()

Bot = Callable[[Match], CompiledPolicy]


class Lead(NamedTuple):
    """A challenger's mean result, less the bot's on the same deals. Higher is better, whatever the goal."""

    mean: float
    error: float  # its standard error
    spread: float  # the standard deviation of one game's result
    games: int

    @property
    def is_clear(self) -> bool:
        return self.mean > 2 * self.error


class _SearchTrial(NamedTuple):
    lead: Lead
    was_random: bool


def misleads_search(lookahead: Lead) -> bool:
    """Whether search on top of a bot clearly played worse than the bot alone. Only poor estimates can make it do so."""
    return lookahead._replace(mean=-lookahead.mean).is_clear


class _Teacher:
    def __init__(self, game: AnyGame, course: Course, jobs: int, tell: Callable[[TrainingProgress], None]) -> None:
        self._matches = [Match(game, setup) for setup in course.setups]
        self._seed, self._jobs, self._tell = course.seed, jobs, tell
        self._goal = goal_of(game).record_for_rows(game)[0]
        self.games, self.trainings, self._length, self._trial_work = 0, 0, 1.0, 0.0

    def train(self, brain: Brain, recipe: Recipe, budget: Budget, stage: str = "Training") -> Brain:
        """Return the brain as it was half-way."""
        training = Training(brain, list(map(arena_of, self._matches)), recipe, self._seed, self.trainings << 32)
        half_way, earlier, is_team = None, self.games, self._matches[0].game.cooperative
        for news in run_batches(training.batch, budget, min(self._jobs, SHARDS)):
            self.games = earlier + news.games
            self._tell(TrainingProgress(self.games, news.share, news.win_rate if is_team else None, stage))
            half_way = half_way or (Brain.from_bytes(brain.to_bytes()) if news.share >= 0.5 else None)
        decisions, self.trainings = float(training.stock["decisions"]), self.trainings + 1
        self._length = max(1.0, decisions / (self.games - earlier))
        self._trial_work = max(_TRIAL_SHARE * decisions, min(decisions, _LEAST_TRIAL_WORK))
        return half_way or brain

    def _games_for(self, cost: float) -> int:
        """How many games a trial can afford, if each decision costs this many of the bot's."""
        games = self._trial_work / (cost * self._length)
        return 0 if games * _MOST_OVERRUN < _FEWEST_TRIALS else int(np.clip(games, _FEWEST_TRIALS, _MOST_TRIALS))

    def _result(self, match: Match, seats: Sequence[CompiledPolicy], seat: int, deal: int) -> float:
        seated = [Seated("learned", each, _NO_WEAKNESS) for each in seats]
        rows = play_compiled(match, seated, self._seed, np.array([deal]), np.zeros(1, int), StopFlag()).rows
        return WORTH_OF_ROW(self._goal, address(rows), seat)

    def lead(self, challenger: Bot, brain: Brain, games: int) -> Lead:
        """A team all plays the challenger. In a competitive game it takes each seat in turn."""
        matches = self._matches[:games]
        bots = [(challenger(match), SeatedBrain(brain, match).chooser) for match in matches]

        def play(number: int) -> tuple[float, float]:
            match, (rival, own) = matches[number % len(matches)], bots[number % len(matches)]
            seat, deal = number // len(matches) % match.seats, _FIRST_TRIAL_DEAL + number
            mixed = [rival if match.game.cooperative or each == seat else own for each in range(match.seats)]
            return self._result(match, mixed, seat, deal), self._result(match, [own] * match.seats, seat, deal)

        with ThreadPoolExecutor(self._jobs) as workers:
            found = []
            try:
                for pair in workers.map(play, range(games)):
                    found.append(pair)
                    self._tell(TrainingProgress(self.games, 1.0, stage="Trying the bot against search"))
            finally:
                workers.shutdown(cancel_futures=True)
        pairs = np.array([pair for pair in found if not math.isnan(sum(pair))] or [(0.0, 0.0)])
        leads, spread = pairs[:, 0] - pairs[:, 1], float(pairs.std())
        # The error is not 0 when every pair agrees, since the next might not.
        error = math.sqrt((leads.var() + max(spread, 0.5) ** 2 / len(leads)) / len(leads))
        return Lead(float(leads.mean()), error, spread, len(leads) if found else 0)

    def search_trial(self, brain: Brain) -> _SearchTrial:
        """Against as strong a search as there is time for. In a long game that is none, and `random` stands in."""
        affordable = self._trial_work * _MOVES_A_DECISION / (_MOST_TRIALS / 4 * self._length**2)
        if affordable < _FEWEST_SIMULATIONS:
            lead = self.lead(lambda match: RandomPolicy().build(match, None, {}), brain, self._games_for(1))
            return _SearchTrial(lead, was_random=True)
        search = SearchParameters.model_construct(simulations=min(int(affordable), 200))
        games = self._games_for(search.simulations * self._length / _MOVES_A_DECISION)
        return _SearchTrial(self.lead(lambda match: TreeSearch().build(match, search, {}), brain, games), False)

    def lookahead_lead(self, brain: Brain, can_estimate: bool) -> Lead:
        """Without the bot's estimates, each rollout is played to the end."""
        budget = LookaheadParameters.model_construct(simulations=_LOOKAHEAD_SIMULATIONS)

        def on_top(match: Match) -> CompiledPolicy:
            seated = SeatedBrain(brain, match)
            return Lookahead().build_from(match, budget, _NO_WEAKNESS, seated.chooser, seated.scorer, can_estimate)

        rollout = _SHORT_ROLLOUT if can_estimate else max(_SHORT_ROLLOUT, self._length / 2)
        return self.lead(on_top, brain, self._games_for(_LOOKAHEAD_SIMULATIONS * rollout / _LAST_TRIAL_SHARES))

    def is_still_improving(self, brain: Brain, half_way: Brain) -> bool:
        lead = self.lead(lambda match: SeatedBrain(brain, match).chooser, half_way, self._games_for(2))
        return lead.is_clear and lead.mean > _STILL_IMPROVING * lead.spread


def teach(
    game: AnyGame, course: Course, games: int | None, start: bytes, jobs: int, tell: Callable[[TrainingProgress], None]
) -> bytes:
    """A weights file. With a number of `games` it trains once, for just those."""
    teacher, budget = _Teacher(game, course, jobs, tell), DEFAULT_BUDGET if games is None else Budget(games)
    brain, recipe = Brain.from_bytes(start) if start else Brain(), RECIPE
    experience = course.experience(brain.about.get("experience", {}))
    half_way = teacher.train(brain, replace(recipe, rate=recipe.rate / 2) if start else recipe, budget)
    search, is_improving = teacher.search_trial(brain), teacher.is_still_improving(brain, half_way)
    while games is None and teacher.trainings < MOST_TRAININGS and (is_improving or search.lead.is_clear):
        if is_improving:
            half_way = teacher.train(brain, replace(recipe, rate=recipe.rate / 2), budget, "It is still improving")
            search, is_improving = teacher.search_trial(brain), teacher.is_still_improving(brain, half_way)
        else:  # it has settled on bad habits, so the next explores more
            fresh, recipe = Brain(), replace(recipe, exploration=4 * recipe.exploration, rate=recipe.rate / 2)
            half_way = teacher.train(fresh, recipe, budget, "Search beat it, so it is starting again")
            if (trial := teacher.search_trial(fresh)).lead.mean < search.lead.mean:
                brain, search, is_improving = fresh, trial, teacher.is_still_improving(fresh, half_way)
    lookahead = teacher.lookahead_lead(brain, can_estimate=True)
    brain.about = {
        "game": game.name,
        "experience": experience,
        "games": teacher.games,
        "is_improving": bool(is_improving),
        "search": search.lead,
        "search_was_random": search.was_random,
        "lookahead": lookahead,
        "lookahead_to_end": teacher.lookahead_lead(brain, can_estimate=False) if misleads_search(lookahead) else None,
    }
    tell(TrainingProgress(teacher.games, 1.0, is_done=True))
    return brain.to_bytes()
