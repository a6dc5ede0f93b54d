"""Which bot plays like my playtesters? A policy's dials, fitted to all that a log says."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from tembo_sim.analysis.calibration.checks import Checks, as_columns
from tembo_sim.analysis.calibration.dials import MISTAKES, Dials, chosen_dials
from tembo_sim.analysis.calibration.evidence import Evidence
from tembo_sim.analysis.calibration.finding import describe_calibrate
from tembo_sim.analysis.calibration.fitting import Fit, Fitter, fit_to_moves
from tembo_sim.analysis.calibration.moves import MoveEvidence, weigh_moves
from tembo_sim.analysis.calibration.playtests import Playtests, read_sources
from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.cell_player import CellPlayer, Progress
from tembo_sim.analysis.core.selection import CannotAnswer, Playable, as_experiment
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.lineup import version_parameters
from tembo_sim.experiment.execution.progress import Monitor, monitor_for
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.reading import SheetChoices, write_experiment
from tembo_sim.experiment.reading.outputs import check_outputs, sparing_inputs

Ranges = dict[str, tuple[float, ...]]  # each dial's best value, and an interval that holds it and 95% of the posterior

_MANY_LAPSES = 0.05


@sparing_inputs()
def calibrate(
    experiment: Playable,
    log: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    *,
    measure: str | None = None,
    dials: str | Sequence[str] = (),
    sheet: str | Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
    skip_rows: int | str | Sequence[int | str] = (),
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    progress: Progress = False,
) -> pl.DataFrame:
    """Observed against predicted results, for all the games and then by set-up, with the fitted dials in every row.

    `log` is a table of results, a file of game records, or a list of these. The dials are the experiment's policy's,
    or those that `dials` names. With `measure`, only that result is fitted. `out` gets a file that `policy:` accepts.
    `sheet`, `columns` (a name or "ignore", by header) and `skip_rows` settle what the log leaves in doubt.
    """
    experiment = as_experiment(experiment)
    game, policies = experiment.game, experiment.cells[0].policies
    if not game.has_decisions:
        raise CannotAnswer(f"{game.name} has no decisions, so there is no skill to fit.")
    if len(policies) > 1 or any(cell.policies != policies for cell in experiment.cells):
        raise InputError("calibrate turns the dials of one policy. Choose it, as with --set policy=NAME.")
    turned = chosen_dials(game, policies[0], _texts(dials))
    paths = [log] if isinstance(log, str | os.PathLike) else list(log)
    choices = SheetChoices(_texts(sheet), dict(columns or {}), _texts(skip_rows))
    playtests = read_sources(experiment, paths, measure, choices)
    check_outputs(out)
    # The matrices are small, so BLAS's threads would only take cores from the games.
    with threadpool_limits(1):
        if playtests.cells:
            fit, ranges, table = _fitted(experiment, turned, playtests, measure, jobs, progress)
        else:
            fit, ranges, table = _fitted_to_moves(experiment, turned, playtests, progress)
    dial_columns = {
        f"{'dial_' * (name != MISTAKES)}{name}{end}": value
        for name, values in ranges.items()
        for end, value in zip(("", "_low", "_high"), values, strict=True)
    }
    table = playtests.measure.labelled(table.drop("basis").with_columns(**dial_columns)).with_columns(
        policy=pl.lit(policies[0].name),
        read=pl.lit(playtests.summary),
        weakness=pl.lit(None if turned.names == [MISTAKES] else _weakness(turned, ranges), pl.String),
        basis=table["basis"],
    )
    if out is not None:
        names = formatting.listed(Path(path).name for path in paths)
        comment = formatting.wrapped(f"Fitted to {names}. {playtests.summary} {describe_calibrate(table)}")
        write_experiment({"policy": _policy_document(experiment, turned, fit, ranges)}, out, comment)
    return table


def _announce(playtests: Playtests, monitor: Monitor) -> None:
    monitor.say(playtests.summary)
    for notice in playtests.notices:
        monitor.notice(notice)


def _fitted(
    experiment: Experiment,
    dials: Dials,
    playtests: Playtests,
    measure: str | None,
    jobs: int | None,
    progress: Progress,
) -> tuple[Fit, Ranges, pl.DataFrame]:
    evidence = Evidence(experiment.game, playtests)
    # Random moves are no account of how a table loses, so they are only ever fitted to how well it does.
    fitted = [playtests.measure.name] if measure or dials.names == [MISTAKES] else list(evidence.statistics)
    trials = replace(experiment, cells=playtests.cells, plays=1)
    with CellPlayer(trials, evidence.measures, jobs, progress) as cell_player:
        _announce(playtests, cell_player.monitor)
        moves = weigh_moves(dials, playtests.replays, np.random.default_rng(experiment.seed))
        fit = Fitter(cell_player, dials, evidence, fitted, moves).fit()
        ranges = _ranges(dials, fit)
        if MISTAKES not in ranges:
            alone = chosen_dials(experiment.game, experiment.cells[0].policies[0], [MISTAKES])
            ranges |= _ranges(alone, Fitter(cell_player, alone, evidence, fitted[:1]).sketch())
    return fit, ranges, _frame(evidence, fit).with_columns(basis=pl.lit(_basis(dials, evidence, fitted, moves)))


def _fitted_to_moves(
    experiment: Experiment, dials: Dials, playtests: Playtests, progress: Progress
) -> tuple[Fit, Ranges, pl.DataFrame]:
    _announce(playtests, monitor_for(progress))
    rng = np.random.default_rng(experiment.seed)
    if (moves := weigh_moves(dials, playtests.replays, rng)) is None:
        raise CannotAnswer(
            "no recorded game was played wholly by hand without help, and no move made by hand bears on this policy's "
            "dials. Play every seat by hand, with no hint or take-back."
        )
    fit, basis = fit_to_moves(dials, moves, rng), _moves_basis(dials, moves, "alone, and no result has checked it")
    return fit, _ranges(dials, fit), pl.DataFrame({"setup": "all games", "games": 0, "basis": basis})


def _texts(given: int | str | Sequence[int | str]) -> list[str]:
    return [str(item) for item in ([given] if isinstance(given, int | str) else given)]


def _ranges(dials: Dials, fit: Fit) -> Ranges:
    low, high = np.quantile(fit.draws, [0.025, 0.975], axis=0)
    ends = [dials.named(point) for point in (fit.best, np.minimum(low, fit.best), np.maximum(high, fit.best))]
    return {name: tuple(end[name] for end in ends) for name in dials.names}


def _weakness(dials: Dials, ranges: Ranges) -> str:
    """Each dial that the best fit turns, with its interval: the best value alone would look surer than it is."""
    return "; ".join(
        f"{dials.remarks[name]} ({name} between {low:.2g} and {high:.2g})"
        for name, (best, low, high) in ranges.items()
        if best and name in dials.names
    )


def _moves_basis(dials: Dials, moves: MoveEvidence, what_else: str) -> str:
    return formatting.sentences(
        f"The fit rests on {formatting.counted(moves.decisions, 'recorded move')} {what_else}.",
        f"Of those moves, {moves.lapses:.0%} fit no setting of the dials, so the moves count for little."
        * (moves.lapses > _MANY_LAPSES and MISTAKES not in dials.names),
    )


def _basis(dials: Dials, evidence: Evidence, fitted: Sequence[str], moves: MoveEvidence | None) -> str:
    """What the fit rests on, and so what it cannot know."""
    if moves:
        return _moves_basis(dials, moves, "and on the results")
    if len(dials) == 1:
        return "Only the records' results were used, not their moves." * bool(evidence.log.replays)
    if not evidence.causes or len(fitted) == 1:
        more = "causes of loss or game records" if evidence.can_have_causes else "game records"
        return (
            f"The kind of weakness is {'unknown' if len(fitted) == 1 else 'largely unknown'}: "
            f"tables that are weak in other ways fit as well. Fitting {more} would tell."
        )
    known, losses = evidence.games["outcome"].is_in(evidence.causes).sum(), (~evidence.games["won"]).sum()
    return formatting.sentences(
        f"The {known:,} of {losses:,} losses that have a cause are taken to be typical." * (known < losses),
        f"The log gives no {' or '.join(evidence.unlogged)}, so a misfit could go unseen: "
        "tables that lose alike, but at another pace, can gain differently from a change."
        if evidence.unlogged
        else "",
    )


def _frame(evidence: Evidence, fit: Fit) -> pl.DataFrame:
    log, checks = evidence.log, Checks(evidence, fit)
    rows = [
        {"setup": formatting.labels_words(cell.labels)}
        | checks.of(log.measure.name, np.arange(len(log.cells)) == index)
        for index, cell in enumerate(log.cells if len(log.cells) > 1 else ())
    ]
    rows.sort(key=lambda row: (-int(row["games"]), row["setup"]))
    first = {"setup": "all games"} | checks.of(log.measure.name) | as_columns(checks.others())
    return pl.DataFrame([first, *rows], infer_schema_length=1)


def _policy_document(experiment: Experiment, dials: Dials, fit: Fit, ranges: Ranges) -> dict[str, Any]:
    spec, written = experiment.cells[0].policies[0], experiment.document.get("policy")
    # As the file wrote it, if it did, because there its paths are whole.
    plain = {"name": spec.name, **spec.parameters}
    plain |= {"base": {"name": spec.base.name, **spec.base.parameters}} if spec.base else {}
    named = plain if not (spec.files or spec.base) or isinstance(written, list | None) else written
    named = dict(named) if isinstance(named, dict) else {"name": named}
    named |= named.pop("parameters", None) or {}
    outdated = spec.parameters.keys() - dials.policy.parameters.keys()
    named = {name: value for name, value in named.items() if name not in outdated}
    named |= version_parameters(experiment.game, spec) | dials.named(fit.best)
    if dials.names == [MISTAKES]:
        return named | {"mistakes_interval": list(ranges[MISTAKES][1:])}
    return named | {"plausible": [dials.named(table) for table in fit.plausible]}
