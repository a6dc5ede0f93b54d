"""A guess at any map's means, from its features and the games of all the maps so far: a Gaussian process for each.

A few dozen games say little about one map, but hundreds of such maps say much about which are worth playing.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from tembo_sim.analysis.core.formatting import Row
from tembo_sim.engine.contract.maps import Map

_MOST_MAPS = 1000  # the work grows with their cube
_REACH = 4  # how unlike two maps' features may be, in mean squared standard deviations, and still inform each other
_EXPLAINED, _OWN = 2.0, 0.15  # prior variances, as parts of that between maps: through the features, and beside them


class Surrogate:
    """`played` has each map's estimates by measure."""

    def __init__(
        self, features: Callable[[Map], Sequence[float]], played: Mapping[Map, Mapping[str, Row]], names: Sequence[str]
    ) -> None:
        maps = sorted(played, key=lambda drawn: -played[drawn][names[0]]["games"])[:_MOST_MAPS]
        known = np.array([features(drawn) for drawn in maps])
        self._features, self._places = features, {drawn: place for place, drawn in enumerate(maps)}
        self._centre, self._scale = known.mean(axis=0), np.where(np.ptp(known, axis=0) > 1e-9, known.std(axis=0), 1)
        self._known = (known - self._centre) / self._scale
        self.average, self._weights = np.zeros(len(names)), np.zeros((len(maps), len(names)))
        prior = self._covariances(maps)
        for column, name in enumerate(names):
            if places := [place for place, drawn in enumerate(maps) if name in played[drawn]]:
                means, variances, games = (
                    np.array([played[maps[place]][name][key] for place in places])
                    for key in ("mean", "variance", "games")
                )
                noise = np.mean(variances * games) / games
                between = max(means.var() - noise.mean(), noise.mean() / 20, 1e-12)
                self.average[column] = means.mean()
                covariances = prior[np.ix_(places, places)] + np.diag(noise / between)
                self._weights[places, column] = np.linalg.solve(covariances, means - means.mean())

    def _covariances(self, maps: Sequence[Map]) -> np.ndarray:
        points, known = (np.array([self._features(drawn) for drawn in maps]) - self._centre) / self._scale, self._known
        squares = (points**2).sum(axis=1)[:, None] + (known**2).sum(axis=1) - 2 * points @ known.T
        covariances = _EXPLAINED * np.exp(-squares / known.shape[1] / _REACH)
        for row, drawn in enumerate(maps):
            if drawn in self._places:
                covariances[row, self._places[drawn]] += _OWN
        return covariances

    def means(self, maps: Sequence[Map]) -> np.ndarray:
        """The predicted mean of each measure for each map. A map's own games count, if it has been played."""
        return self.average + self._covariances(maps) @ self._weights
