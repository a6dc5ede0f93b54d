"""Each statistic of the log beside the fitted table's, with a verdict."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from tembo_sim.analysis.core.selection import CannotAnswer
from tembo_sim.statistics.differences import t_difference
from tembo_sim.statistics.intervals import wilson
from tembo_sim.statistics.likelihood import Totals

if TYPE_CHECKING:  # slow to import, and every run's report imports this module
    from tembo_sim.analysis.calibration.evidence import Evidence
    from tembo_sim.analysis.calibration.fitting import Fit

MATCHES, CLOSE, DIFFERS, TOO_FEW = "matches", "close", "differs", "too few games"
FEWEST_TO_JUDGE = 10  # real games; in fewer, one lucky game can put the bot outside their interval
_CLOSE_SHARE, _CLOSE_DEVIATIONS = 0.05, 0.25
_FEWEST_IN_A_HALF = 30
_FEWEST_ODD_GAMES = 4  # among several rare causes, one often turns up twice in a short log

Check = dict[str, Any]
_PARTS = ("games", "observed", "low", "high", "predicted", "predicted_low", "predicted_high", "verdict", "share")


def _check(real: Totals, predicted: np.ndarray, share: bool) -> Check:
    """`predicted` is for the best table, and then for each draw from the posterior."""
    games, mean = real.games.sum(), real.mean
    deviation = math.sqrt(max(real.scatter(mean), 0) / max(games - 1, 1))
    if share:
        low, high = wilson(real.sums.sum(), games)
    else:
        _, low, high, *_ = t_difference(np.array(mean), np.array(deviation / games**0.5), np.array(games - 1))
    best, (least, most) = predicted[0], np.quantile(predicted[1:], [0.025, 0.975])
    is_close = abs(best - mean) <= (_CLOSE_SHARE if share else _CLOSE_DEVIATIONS * deviation)
    verdict = MATCHES if low - 1e-6 <= best <= high + 1e-6 else CLOSE if is_close else DIFFERS
    return {"games": round(games), "observed": mean, "low": float(low), "high": float(high)} | {
        "predicted": float(best),
        "predicted_low": float(min(least, best)),
        "predicted_high": float(max(most, best)),
        "verdict": verdict if games >= FEWEST_TO_JUDGE else TOO_FEW,
        "share": share,
    }


class Checks:
    def __init__(self, evidence: "Evidence", fit: "Fit") -> None:
        self._evidence, self._means = evidence, fit.emulator.means(np.vstack([fit.best, fit.draws]))

    def of(self, name: str, setups: np.ndarray | None = None) -> Check:
        """A statistic over the set-ups that the mask marks, or over all."""
        real = self._evidence.real[name] if setups is None else self._evidence.real[name].weighted(setups)
        predicted = self._means[name] @ real.games / real.games.sum()
        return _check(real, predicted, self._evidence.statistics[name].share)

    def _causes(self) -> Iterator[tuple[str, Check]]:
        """Check each cause's share of all games. Losses of unknown cause are assumed to be like the other losses."""
        evidence = self._evidence
        won, known = evidence.real["won"], evidence.real[evidence.causes[0]].games.sum()
        games, left = won.games.sum() * known / (won.games - won.sums).sum(), 1 - self._means["won"]
        for cause in evidence.causes:
            share, count = left * self._means.get(cause, 1), (evidence.games["outcome"] == cause).sum()
            left = left - share
            check = _check(Totals(*np.array([[games], [count], [count]])), share @ won.games / won.games.sum(), True)
            is_slight = abs(count - games * check["predicted"]) < _FEWEST_ODD_GAMES
            yield cause, check | ({"verdict": TOO_FEW} if is_slight and check["verdict"] == DIFFERS else {})

    def _halves(self) -> Iterator[tuple[str, Check]]:
        """A table may match overall, yet find the hard set-ups harder than the bot does."""
        games, order = self._evidence.real["won"].games, np.argsort(-self._means["won"][0])
        easier = np.isin(np.arange(len(games)), order[games[order].cumsum() - games[order] / 2 < games.sum() / 2])
        if min(games @ easier, games @ ~easier) >= _FEWEST_IN_A_HALF:
            yield "won_in_easier_half", self.of("won", easier)
            yield "won_in_harder_half", self.of("won", ~easier)

    def others(self) -> dict[str, Check]:
        """The check of every statistic except the main measure."""
        evidence = self._evidence
        found = dict(self._causes()) if evidence.causes else {}
        found |= dict(self._halves()) if "won" in self._means else {}
        rest = [name for name in self._means if name not in (*found, evidence.log.measure.name)]
        return found | {name: self.of(name) for name in rest}


def as_columns(checks: dict[str, Check]) -> dict[str, Any]:
    """Named like `caught.observed`. They are columns because the rows of `calibrate`'s table are set-ups."""
    return {f"{name}.{part}": check[part] for name, check in checks.items() for part in _PARTS}


def calibration_checks(table: pl.DataFrame) -> pl.DataFrame:
    """From the table that `calibrate` returns, a row for each statistic of the log: observed, predicted and verdict."""
    row = table.row(0, named=True)
    if not row["games"]:
        raise CannotAnswer("this fit rests on moves alone, so there are no results to check it against.")
    first = {"measure": row["measure"]} | {part: row.get(part) for part in _PARTS}
    first["verdict"] = first["verdict"] or (MATCHES if row["low"] <= row["predicted"] <= row["high"] else DIFFERS)
    names = [column.removesuffix(".verdict") for column in row if column.endswith(".verdict")]
    return pl.DataFrame(
        [first, *({"measure": name} | {part: row[f"{name}.{part}"] for part in _PARTS} for name in names)]
    )
