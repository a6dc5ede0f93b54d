"""New maps, by evolution with niches: the leaders must look unlike each other, and gain by losing in other ways."""

from collections.abc import Sequence
from functools import cache, cached_property
from random import Random

import numpy as np

from tembo_sim.analysis.map_design.search import Search
from tembo_sim.analysis.map_design.surrogate import Surrogate
from tembo_sim.analysis.tuning.candidates import Candidate
from tembo_sim.engine.contract.maps import Map, MapChange

LEAST_DISTANCE = 0.33  # between two leaders, and so between two proposals

_FOUNDERS, _PARENTS, _CHILDREN, _NEWCOMERS = 192, 6, 36, 12
_SCREENED = 100  # random maps that are guessed at in each generation, to choose the newcomers
_FEWEST_GENERATIONS = 3  # random maps may meet the target at once, but they nearly all lose in one way
_HEATS = (12, 8, 4)  # in each generation, so many leaders more than are wanted double their games, heat after heat
_PROMISING_GAMES, _MOST_GAMES = 256, 512
_NOVELTY = 40  # losing a tenth of the games otherwise than any rival, or the average map, is worth two tolerances
_FINAL_HEAT = 4
_SAFE_MISS = -0.4  # a map this far inside its bands will most likely be confirmed, so may be chosen for its novelty


class Breeding:
    """Maps are ranked by a surrogate's guess, but only their own games can make them answers."""

    def __init__(self, search: Search) -> None:
        self.search, self.space, self.race = search, search.space, search.race
        self.generator = Random(self.space.experiment.seed)
        self.names = list(self.race.measures)
        self.features = cache(self.space.maker.features)
        self.neighbours = cache(lambda drawn: [step.map for step in self.space.maker.changes(drawn, self.space.sizes)])

    @cached_property
    def surrogate(self) -> Surrogate:
        played = {self.space.map_of(candidate): candidate.estimates for candidate in self.search.tried}
        return Surrogate(self.features, played, self.names)

    def run(self) -> None:
        born, generation = self._enter(self._random_maps(_FOUNDERS)), 0
        while born and not self._has_finished():
            for count in _HEATS:
                leaders = self._leaders(self._hopeful(), count + self.search.wanted)
                self.race.advance([leader for leader in leaders if not self._has_played(leader, _MOST_GAMES)])
                self._forget_guesses()
            if generation >= _FEWEST_GENERATIONS and self._is_ready():
                self._choose()
            born, generation = self.search.has_room and not self._has_finished() and self._breed(), generation + 1
        self._choose()
        if not self.search.answers:
            proven = [one for one in self.search.tried if self._has_played(one, _PROMISING_GAMES)]
            self.search.confirm_closest(self._leaders(proven or self.search.tried, _FINAL_HEAT))

    def _forget_guesses(self) -> None:
        vars(self).pop("surrogate", None)

    def _enter(self, maps: Sequence[Map]) -> bool:
        entered = self.search.enter((MapChange("", "", drawn),) for drawn in maps)
        self._forget_guesses()
        return bool(entered)

    def _random_maps(self, count: int) -> list[Map]:
        space, generator = self.space, self.generator
        return [space.maker.random(space.own, generator.choice(space.sizes), generator) for _ in range(count)]

    def _causes(self, guesses: np.ndarray) -> np.ndarray:
        """Each way to lose as a share of the games, were the win rate on target."""
        names = [each.name for each in self.space.experiment.game.outcomes if each.name != self.race.measure.name]
        shares = np.maximum(guesses[:, list(map(self.names.index, names))], 1e-6)
        return shares / shares.sum(axis=1, keepdims=True) * (1 - self.race.goals[0].target)

    def _best_first(self, guesses: np.ndarray, rivals: Sequence[Map]) -> np.ndarray:
        """Order the guesses by how far they miss the target and the limits, with a bonus for being novel."""
        goal, column = self.race.goals[0], self.names.index
        misses = [(guesses[:, column(self.race.measure.name)] - goal.target) / goal.tolerance]
        for limit in self.race.limits:
            mean = guesses[:, column(limit.measure.name)]
            misses.append(np.maximum(np.maximum(limit.low - mean, mean - limit.high) / limit.scale + 1, 0))
        others = self._causes(np.vstack([self.surrogate.average, *(self.surrogate.means(rivals) if rivals else ())]))
        novelty = np.abs(self._causes(guesses) - others[:, None]).sum(axis=2).min(axis=0) / 2
        return np.argsort(np.square(misses).sum(axis=0) - _NOVELTY * novelty, kind="stable")

    def _leaders(self, candidates: Sequence[Candidate], count: int) -> list[Candidate]:
        """Pick the best candidates in turn, passing over any that is like an answer or an earlier pick."""
        left = [candidate for candidate in candidates if self.space.map_of(candidate) not in self.search.confirmed]
        if not left:
            return []
        maps, rivals = (list(map(self.space.map_of, each)) for each in (left, self.search.answers))
        guesses, waiting = self.surrogate.means(maps), np.ones(len(left), bool)
        leaders: list[Candidate] = []
        while len(leaders) < count and waiting.any():
            order = self._best_first(guesses, rivals)
            for index in order[waiting[order]]:
                waiting[index] = False
                if all(self.space.maker.distance(maps[index], rival) >= LEAST_DISTANCE for rival in rivals):
                    leaders.append(left[index])
                    rivals.append(maps[index])
                    break
        return leaders

    def _likeliest(self, maps: Sequence[Map], count: int, rivals: Sequence[Map]) -> list[Map]:
        new = [drawn for drawn in dict.fromkeys(maps) if drawn not in self.search.seen]
        return [new[index] for index in self._best_first(self.surrogate.means(new), rivals)[:count]] if new else []

    def _children(self, parent: Map, count: int, rivals: Sequence[Map]) -> list[Map]:
        """The likeliest of its neighbours, and of those of the likeliest one."""
        near = self.neighbours(parent)
        further = [drawn for step in self._likeliest(near, 1, rivals) for drawn in self.neighbours(step)]
        return self._likeliest(near + further, count, rivals)

    def _breed(self) -> bool:
        rivals = list(map(self.space.map_of, self.search.answers))
        parents = list(map(self.space.map_of, self._leaders(self.search.tried, _PARENTS + self.search.wanted // 4)))
        born: list[Map] = []
        for parent in parents:
            born += self._children(parent, _CHILDREN // len(parents), rivals)
            rivals.append(parent)
        return self._enter(born + self._likeliest(self._random_maps(_SCREENED), _NEWCOMERS, rivals))

    def _hopeful(self) -> list[Candidate]:
        """A map that has raced to the end and missed may still be a parent, but must not keep its kin from playing."""
        return [one for one in self.search.tried if one.deals < self.race.most_deals or one.miss <= 0]

    def _has_played(self, candidate: Candidate, games: int) -> bool:
        return candidate.deals >= min(games / len(candidate.cells), self.race.most_deals)

    def _is_ready(self) -> bool:
        promising = [one for one in self.search.tried if one.miss <= 0 and self._has_played(one, _PROMISING_GAMES)]
        needed = self.search.wanted - len(self.search.answers)
        return len(self._leaders(promising, needed)) == needed

    def _has_finished(self) -> bool:
        """Each confirmation is dear, so only so many may fail."""
        search = self.search
        return len(search.answers) == search.wanted or len(search.confirmed) >= 3 * search.wanted

    def _choose(self) -> None:
        """Race for one proposal at a time, since each changes what counts as different."""
        while not self._has_finished():
            heat = self._leaders([one for one in self._hopeful() if not one.ruled_out], _FINAL_HEAT)
            others: list[Candidate] = []
            nearest = next(self.race.finalists(heat, others), None)
            self._forget_guesses()
            if nearest is None:
                return
            safe = [other for other in others if other.miss <= _SAFE_MISS]
            self.search.confirm(self._leaders([nearest, *safe], 1)[0])
