"""New maps, by evolution with niches: the leaders must look unlike each other, and gain by losing in other ways."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from tembo_sim.analysis.map_design.search import Search
from tembo_sim.analysis.tuning.candidates import Candidate
from tembo_sim.engine.contract.maps import MapChange

LEAST_DISTANCE = 0.33  # between two leaders, and so between two proposals

_FOUNDERS, _PARENTS, _CHILDREN, _NEWCOMERS = 96, 6, 42, 6
_FEWEST_GENERATIONS = 4  # random maps may meet the target at once, but they nearly all lose in one way
_HEATS = (16, 10, 6)  # in each generation, so many leaders double their games, one heat after another
_PARENT_GAMES, _PROMISING_GAMES, _MOST_GAMES = 128, 256, 512
_NOVELTY = 10  # if a tenth of the games end otherwise than on any other leader, that makes up for one tolerance
_FINAL_HEAT = 8


def _shortfall(candidate: Candidate) -> float:
    """In tolerances, from the target itself and from a little way inside each limit. Every miss counts."""
    return math.hypot(*(max(check.miss + 1, 0) for check in candidate.checks))


def _leaders(search: Search, candidates: Sequence[Candidate], count: int) -> list[Candidate]:
    """One after another, the best that is unlike the answers and the leaders before it."""
    space, outcomes = search.space, [outcome.name for outcome in search.space.experiment.game.outcomes]
    chosen = search.answers
    left = [candidate for candidate in candidates if space.map_of(candidate) not in search.confirmed]
    everyone = [*left, *chosen]
    endings = dict(zip(everyone, np.array([[c.means[name] for name in outcomes] for c in everyone]), strict=True))
    shares, shortfalls = np.array([endings[candidate] for candidate in left]), np.array(list(map(_shortfall, left)))
    waiting, first = np.ones(len(left), bool), len(chosen)

    def is_apart(candidate: Candidate) -> bool:
        drawn = space.map_of(candidate)
        return all(space.maker.distance(drawn, space.map_of(other)) >= LEAST_DISTANCE for other in chosen)

    while len(chosen) < first + count and waiting.any():
        gaps = [np.abs(shares - endings[other]).sum(axis=1) / 2 for other in chosen]
        order = np.argsort(shortfalls - _NOVELTY * np.min(gaps or [0], axis=0), kind="stable")
        for index in order[waiting[order]]:
            waiting[index] = False
            if is_apart(left[index]):
                chosen.append(left[index])
                break
    return chosen[first:]


def _has_played(search: Search, candidate: Candidate, games: int) -> bool:
    return candidate.deals >= min(games / len(candidate.cells), search.race.most_deals)


def _random_maps(search: Search, generator: Random, count: int) -> Iterator[tuple[MapChange]]:
    space = search.space
    for _ in range(count):
        yield (MapChange("", "", space.maker.random(space.own, generator.choice(space.sizes), generator)),)


def _children(search: Search, parent: Candidate, generator: Random) -> Iterator[tuple[MapChange]]:
    """Each kind of change is as likely as another, however many there are of it."""
    kinds = defaultdict(list)
    for change in search.space.maker.changes(search.space.map_of(parent), search.space.sizes):
        kinds[change.kind].append(change)
    while left := [changes for changes in kinds.values() if changes]:
        changes = generator.choice(left)
        yield (changes.pop(generator.randrange(len(changes))),)


def _breed(search: Search, generator: Random) -> list[Candidate]:
    proven = [candidate for candidate in search.tried if _has_played(search, candidate, _PARENT_GAMES)]
    parents = _leaders(search, proven, _PARENTS)
    broods = [search.enter(_children(search, parent, generator), _CHILDREN // len(parents)) for parent in parents]
    return [*search.enter(_random_maps(search, generator, _NEWCOMERS)), *(child for brood in broods for child in brood)]


def _is_ready(search: Search) -> bool:
    promising = [c for c in search.tried if c.miss <= 0 and _has_played(search, c, _PROMISING_GAMES)]
    needed = search.wanted - len(search.answers)
    return len(_leaders(search, promising, needed)) == needed


def _has_finished(search: Search) -> bool:
    """Each confirmation is dear, so only so many may fail."""
    return len(search.answers) == search.wanted or len(search.confirmed) >= 3 * search.wanted


def _choose(search: Search) -> None:
    """Race for one proposal at a time, since each changes what counts as different."""
    while not _has_finished(search):
        hopeful = [c for c in search.tried if not c.ruled_out and _has_played(search, c, _PARENT_GAMES)]
        finalist = next(search.race.finalists(_leaders(search, hopeful, _FINAL_HEAT), [], 1), None)
        if finalist is None:
            return
        search.confirm(finalist)


def breed_maps(search: Search) -> None:
    generator = Random(search.space.experiment.seed)
    born, generation = search.enter(_random_maps(search, generator, _FOUNDERS)), 0
    while born and not _has_finished(search):
        for count in _HEATS:
            leaders = _leaders(search, search.tried, count + search.wanted)
            search.race.advance([leader for leader in leaders if not _has_played(search, leader, _MOST_GAMES)])
        if generation >= _FEWEST_GENERATIONS and _is_ready(search):
            _choose(search)
        born, generation = [] if _has_finished(search) else _breed(search, generator), generation + 1
    _choose(search)
