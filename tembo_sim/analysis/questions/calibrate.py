"""Which bot plays like my playtesters? The skill dial, `mistakes`, fitted to a log by maximum likelihood."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from tembo_sim.analysis import formatting
from tembo_sim.analysis.evaluator import Evaluator, Progress, with_mistakes
from tembo_sim.analysis.playtests import Playtests, read_playtests
from tembo_sim.analysis.selection import CannotAnswer, Playable, as_experiment
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.lineup import version_parameters
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.reading import TableChoices, write_experiment
from tembo_sim.statistics.differences import t_difference
from tembo_sim.statistics.intervals import Z95, wilson
from tembo_sim.statistics.likelihood import DialModel, Fit, Totals

_FIRST_DIALS = np.array([0, 0.02, 0.05, 0.1, 0.2, 0.35, 0.6, 1])  # close where a few mistakes lose a long game
_FINE_DIALS = 6
_WIDE = 4.0  # standard errors: the first pass only rules out what is plainly wrong
_FEWEST_TO_REJECT = 10  # real games; in fewer, one lucky game can put the bot outside their interval
_FEWEST_DEALS, _GAMES_A_REAL_GAME = 10, 20


class _Simulator:
    """Plays each of the log's set-ups in proportion to its real games, each on deals of its own."""

    def __init__(self, evaluator: Evaluator, log: Playtests) -> None:
        self.evaluator, self.log = evaluator, log
        self.counts = np.array([len(results) for results in log.results])
        sums, squares = (np.array([np.power(results, n).sum() for results in log.results]) for n in (1, 2))
        self.real = Totals(self.counts, sums, squares)
        self._next_deal = 0

    def model(self, dials: np.ndarray, games: int) -> DialModel:
        deals = np.maximum(np.ceil(games * self.counts / self.counts.sum()), _FEWEST_DEALS).astype(int)
        cells = [[with_mistakes(cell, dial) for dial in dials] for cell in self.log.cells]
        for some, count in zip(cells, deals.tolist(), strict=True):
            self.evaluator.expect(some, count)
        moments = []
        for some, count in zip(cells, deals.tolist(), strict=True):
            played = self.evaluator.play(some, range(self._next_deal, self._next_deal + count))
            self._next_deal += count
            value = self.log.measure.value
            moments.append(played.group_by("cell").agg(m=value.mean(), v=value.var()).sort("cell").select("m", "v"))
        means, variances = np.array([table.to_numpy() for table in moments], float).transpose(2, 0, 1)
        if np.isnan(means).any():
            raise CannotAnswer(f"some of the log's set-ups never give a value for {self.log.measure.name}.")
        if self.log.measure.share:
            return DialModel.of_wins(dials, means, deals, self.counts)
        return DialModel.of_numbers(dials, means, np.nan_to_num(variances), self.counts)

    def fit(self) -> tuple[DialModel, Fit]:
        games = max(self.evaluator.experiment.games, _GAMES_A_REAL_GAME * self.counts.sum())
        rough = self.model(_FIRST_DIALS, games // 4).fit(self.real, z=_WIDE)
        margin = max(0.1 * (rough.high - rough.low), 0.005)
        dials = np.linspace(max(rough.low - margin, 0) ** 0.5, min(rough.high + margin, 1) ** 0.5, _FINE_DIALS) ** 2
        model = self.model(dials, games)
        # The simulated games have an error of their own, which widens the interval a little.
        return model, model.fit(self.real, z=Z95 * math.sqrt(1 + self.counts.sum() / games))


def calibrate(
    experiment: Playable,
    log: str | os.PathLike[str],
    *,
    measure: str | None = None,
    sheet: str | Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
    skip_rows: int | str | Sequence[int | str] = (),
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    progress: Progress = False,
) -> pl.DataFrame:
    """Observed against predicted results, for all the games and then by set-up, with the fitted dial in every row.

    The dial is turned on the experiment's policy. `out` gets the fitted policy, as a file that `policy:` accepts.
    `sheet`, `columns` (a name or "ignore", by header) and `skip_rows` settle what the log leaves in doubt.
    """
    experiment = as_experiment(experiment)
    if not experiment.game.has_decisions:
        raise CannotAnswer(f"{experiment.game.name} has no decisions, so there is no skill to fit.")
    policies = experiment.cells[0].policies
    if len(policies) > 1 or any(cell.policies != policies for cell in experiment.cells):
        raise InputError("calibrate turns the dial of one policy. Choose it, as with --set policy=NAME.")
    choices = TableChoices(_texts(sheet), dict(columns or {}), _texts(skip_rows))
    playtests = read_playtests(experiment, log, measure, choices)
    with Evaluator(
        replace(experiment, cells=playtests.cells, plays=1), [playtests.measure], jobs, progress
    ) as evaluator:
        evaluator.monitor.say(playtests.summary)
        for notice in playtests.notices:
            evaluator.monitor.notice(notice)
        model, fit = _Simulator(evaluator, playtests).fit()
    fit = Fit(round(fit.best, 4), math.floor(fit.low * 1e4) / 1e4, math.ceil(fit.high * 1e4) / 1e4)
    table = _table(playtests, model, fit).with_columns(policy=pl.lit(policies[0].name), read=pl.lit(playtests.summary))
    if out is not None:
        comment = formatting.wrapped(f"Fitted to {Path(log).name}. {playtests.summary} {describe_calibrate(table)}")
        write_experiment({"policy": _policy_document(experiment, fit)}, out, comment)
    return table


def _texts(given: int | str | Sequence[int | str]) -> list[str]:
    return [str(item) for item in ([given] if isinstance(given, int | str) else given)]


def _policy_document(experiment: Experiment, fit: Fit) -> dict[str, Any]:
    spec, written = experiment.cells[0].policies[0], experiment.document.get("policy")
    # As the file wrote it, if it did, because there its paths are whole.
    plain = {"name": spec.name, **spec.parameters}
    named = plain if not spec.files or isinstance(written, list | None) else written
    named = dict(named) if isinstance(named, dict) else {"name": named}
    named |= named.pop("parameters", None) or {}
    named |= version_parameters(experiment.game, spec)
    return named | {"mistakes": fit.best, "mistakes_interval": [fit.low, fit.high]}


def _observed(results: np.ndarray, share: bool) -> dict[str, Any]:
    if share:
        low, high = wilson(results.sum(), len(results))
    else:
        error = results.std(ddof=1) / math.sqrt(len(results)) if len(results) > 1 else 0.0
        _, low, high, *_ = t_difference(results.mean(), np.array(error), np.array(len(results) - 1))
    return {"games": len(results), "observed": results.mean(), "low": float(low), "high": float(high)}


def _table(log: Playtests, model: DialModel, fit: Fit) -> pl.DataFrame:
    dials = np.clip([fit.best, *np.linspace(fit.low, fit.high, 21)], model.dials[0], model.dials[-1])
    by_setup, results = model.means(dials), [np.array(values) for values in log.results]
    overall = np.average(by_setup, axis=0, weights=[len(values) for values in results])
    parts = [("all games", np.concatenate(results), overall)]
    if len(log.cells) > 1:
        setups = zip((formatting.labels_words(cell.labels) for cell in log.cells), results, by_setup, strict=True)
        parts += sorted(setups, key=lambda part: (-len(part[1]), part[0]))
    rows = [
        {"setup": name, **_observed(values, log.measure.share)}
        | {"predicted": predicted[0], "predicted_low": predicted.min(), "predicted_high": predicted.max()}
        for name, values, predicted in parts
    ]
    dial = {"mistakes": fit.best, "mistakes_low": fit.low, "mistakes_high": fit.high}
    return log.measure.labelled(pl.DataFrame(rows).with_columns(**dial))


def describe_calibrate(table: pl.DataFrame) -> str:
    row = table.row(0, named=True)
    share, games, what = row["share"], row["games"], formatting.measure_words(row["measure"], row["share"])
    best, low, high = (formatting.amount(row[name], True) for name in ("mistakes", "mistakes_low", "mistakes_high"))
    # The playtesters' interval comes from their own games: the bot's range ends where the dial does.
    seen, predicted, least, most = (
        formatting.amount(row[name], share) for name in ("observed", "predicted", "low", "high")
    )
    matches = row["low"] <= row["predicted"] <= row["high"]
    if games == 1 or (games < _FEWEST_TO_REJECT and not matches):
        doubt = f"{formatting.counted(games, 'game')} cannot show whether {row['policy']} plays like the playtesters."
        return f"{doubt} Log at least {_FEWEST_TO_REJECT}."
    if row["mistakes_low"] == 0 and row["mistakes_high"] == 1:
        return f"{formatting.counted(games, 'game')} cannot tell any level of {row['policy']} from another by {what}."
    bot = f"{row['policy']} with {best} of its moves made at random"
    record = f"In their {formatting.counted(games, 'game')} {what} was {seen}, and that bot's is {predicted}."
    if not matches:
        advice = "Calibrate another policy, such as a stronger one."
        return f"No value of the dial matches the playtesters; the likeliest is {bot}. {record} {advice}"
    return formatting.sentences(
        f"The playtesters play like {bot} ({low} to {high}).",
        record,
        f"So few games tell little: their true figure could be anything from {least} to {most}, "
        f"and it would take {4 * games:,} games to halve that doubt."
        if games < 400
        else f"Their true figure lies from {least} to {most}.",
    )
