"""What gives me the difficulty I want?"""

import os
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.cell_player import CellPlayer, Progress
from tembo_sim.analysis.core.like_cells import without_infinities
from tembo_sim.analysis.core.plausible import deals_a_lineup, plausible_lineups
from tembo_sim.analysis.core.selection import Playable, Sample, as_experiment, is_policy_axis
from tembo_sim.analysis.tuning.candidates import Candidate, Check
from tembo_sim.analysis.tuning.racing import Race
from tembo_sim.analysis.tuning.targets import (
    Goal,
    Mode,
    Targets,
    check_one_level,
    mode_words,
    read_goals,
    read_limit,
    read_modes,
    target_measure,
    taught_modes,
)
from tembo_sim.analysis.tuning.versions import versioned_document
from tembo_sim.engine.contract.editing import cells_section, is_cell_name
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.plan.spans import plays_a_deal
from tembo_sim.experiment.reading import write_experiment
from tembo_sim.experiment.reading.outputs import check_outputs, sparing_inputs

_SCHEMA = {
    **dict.fromkeys(("goal", "mode"), pl.String),
    "changes": pl.Int64,
    "status": pl.String,
    **dict.fromkeys(("target", "tolerance", "mean", "low", "high", "doubt_low", "doubt_high"), pl.Float64),
    "worst_cell": pl.String,
    "worst_mean": pl.Float64,
    "limits": pl.String,
    "games": pl.Int64,
    "doubt_mean": pl.Float64,
    **dict.fromkeys(("tables", "tables_missing"), pl.Int64),
}
_LAST = ("doubt_mean", "tables", "tables_missing")  # saved tables keep their earlier columns in place


@sparing_inputs()
def tune(
    experiment: Playable,
    targets: Targets,
    moves: Mapping[str, str | Sequence[Any]],
    *,
    measure: str | None = None,
    tolerance: float | str | None = None,
    each: Sequence[str] = (),
    one_mode: bool = False,
    worst: float | str | None = None,
    limits: Sequence[str] = (),
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    progress: Progress = False,
) -> pl.DataFrame:
    """For each target, the mode with the fewest changes that meets it, confirmed on `games` fresh deals.

    `targets` is one mean for all cells, or several by choice of cells: `{"stars=1": "70%", "stars=2": "55%"}`. A
    target's cells share one mode; `each` gives every value of those axes its own, and `one_mode` all targets the same.
    `moves` has the values that each setting may take. The answers are written to `out` as an experiment file.
    """
    if isinstance(experiment, Sample):  # the file that is written would have the other cells too
        raise InputError("tune takes a whole experiment. Choose its cells in the targets, as in {'players=2': '55%'}.")
    experiment = as_experiment(experiment)
    check_outputs(out)
    check_one_level(experiment)
    each, limits = ([given] if isinstance(given, str) else given for given in (each, limits))
    chosen = target_measure(experiment, targets, measure)
    goals = read_goals(experiment, targets, each, chosen, tolerance, worst)
    bounds = [read_limit(experiment, text) for text in limits]
    cell_player = CellPlayer(experiment, [chosen, *(limit.measure for limit in bounds)], jobs, progress)
    races = [
        Race(cell_player, shared, chosen, bounds) for shared in ([goals] if one_mode else [[goal] for goal in goals])
    ]
    modes = [read_modes(experiment, moves, race.cells) for race in races]
    cell_player.experiment = taught_modes(experiment, (mode for own in modes for mode in own))
    rows: list[dict[str, Any]] = []
    tuned: dict[int, tuple[Cell, Mode]] = {}
    on_tables = 0  # games that an answer from the full grid would need as well
    with cell_player:
        for race, candidates in zip(races, modes, strict=True):
            answer, others = race.run(candidates)
            if answer is not None:
                searched = cell_player.games_played
                rows += _rows(race, answer, "answer", _on_plausible_lineups(race, answer))
                on_tables += cell_player.games_played - searched
                tuned |= {number: (cell, answer.mode) for number, cell in zip(race.numbers, answer.cells, strict=True)}
            rows += [
                row for candidate in others for row in _rows(race, candidate, "alternative" if answer else "closest")
            ]
        cell_player.caution([cell for cell, mode in tuned.values() if mode])
    if not rows:
        raise chosen.never_measured()
    grid = sum(len(m) * plays_a_deal(experiment, c) for race, m in zip(races, modes, strict=True) for c in race.cells)
    table = without_infinities(chosen.labelled(pl.DataFrame(rows, schema=_SCHEMA)))
    table = table.with_columns(games_spent=cell_player.games_played, games_of_grid=grid * experiment.games + on_tables)
    table = table.select(pl.exclude(_LAST), *_LAST)
    if out is not None and tuned:
        write_experiment(tuned_document(experiment, tuned), out, _file_comment(table))
    return table


def _on_plausible_lineups(race: Race, answer: Candidate) -> list[Candidate]:
    tables = plausible_lineups(answer.cells)
    deals = deals_a_lineup(race.most_deals, len(tables))
    return [race.on_fresh_deals(Candidate(answer.mode, cells), deals) for cells in tables]


def _doubt(answer: Check, tables: Sequence[Candidate]) -> dict[str, Any]:
    """The range takes in the answer's own interval, so that it never looks surer than that."""
    checks = [[check for check in table.checks if check.goal is answer.goal] for table in tables]
    means = [check.estimate["mean"] for own in checks for check in own if check.kind == "target"]
    if not means:
        return {}
    ends = [*means, answer.estimate["low"], answer.estimate["high"]]
    missing = sum(any(check.ruled_out for check in own) for own in checks)
    spread = {"doubt_mean": fmean(means), "doubt_low": min(ends), "doubt_high": max(ends)}
    return spread | {"tables": len(means), "tables_missing": missing}


def _worst_cell(race: Race, candidate: Candidate, goal: Goal) -> dict[str, Any]:
    means = {number: mean for number, mean in race.cell_means(candidate).items() if number in goal.cells}
    if len(means) < 2:
        return {}
    number = max(means, key=lambda number: abs(means[number] - goal.target))
    return {
        "worst_cell": formatting.labels_words(race.cell_player.experiment.cells[number].labels),
        "worst_mean": means[number],
    }


def _rows(race: Race, candidate: Candidate, status: str, tables: Sequence[Candidate] = ()) -> list[dict[str, Any]]:
    rows = []
    for check in (check for check in candidate.checks if check.kind == "target"):
        goal, estimate = check.goal, check.estimate
        limits = [other.words for other in candidate.checks if other.kind == "limit" and other.goal is goal]
        row = {"goal": goal.name, "mode": mode_words(candidate.mode), "changes": len(candidate.mode), "status": status}
        row |= {"target": goal.target, "tolerance": goal.tolerance, "limits": ", ".join(limits) or None}
        row |= {name: estimate[name] for name in ("mean", "low", "high", "games")}
        rows.append(row | _doubt(check, tables) | _worst_cell(race, candidate, goal))
    return rows


def _with_values(body: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """An experiment or a variant, with these settings and these cells of its components."""
    numbers = {name: value for name, value in values.items() if is_cell_name(name)}
    settings = {**(body.get("settings") or {}), **{name: values[name] for name in values if name not in numbers}}
    if not numbers:
        return {**body, "settings": settings}
    earlier = body.get("components") or []
    sections = [*(earlier if isinstance(earlier, list) else [earlier]), cells_section(numbers)]
    return {**body, "components": sections if earlier else sections[0]} | ({"settings": settings} if settings else {})


def tuned_document(experiment: Experiment, tuned: Mapping[int, tuple[Cell, Mode]]) -> dict[str, Any]:
    """The experiment with the new settings: under `settings` if all cells agree, or else as one variant a cell."""
    document = {"game": experiment.game_spec.name, **versioned_document(experiment)}

    def settings(cell: Cell, names: Sequence[str]) -> dict[str, Any]:
        numbers = {
            name: n for name, n in experiment.game.editor.numbers(cell.setup.components).items() if name in names
        }
        return cell.setup.settings.model_dump(mode="json", include=set(names)) | numbers

    changes = {
        number: settings(cell, [change.name for change in mode]) for number, (cell, mode) in sorted(tuned.items())
    }
    first = next(iter(changes.values()))
    alike = len(tuned) == len(experiment.cells) and all(change == first for change in changes.values())
    if alike and "variant" not in experiment.axes and set(first).isdisjoint(experiment.axes):
        return _with_values(document, first)
    variants = {}
    for number, change in changes.items():
        cell = tuned[number][0]
        body = document.get("variants", {}).get(cell.labels.get("variant")) or {}
        name = formatting.labels_words(cell.labels) or "tuned"
        variants[name] = _with_values(body, settings(cell, experiment.axes) | change)
    sweep = {axis: values for axis, values in document.pop("sweep", {}).items() if is_policy_axis(axis)}
    return document | ({"sweep": sweep} if sweep else {}) | {"variants": variants}


def _describe_goal(row: formatting.Row) -> str:
    share = row["share"]
    target = (
        f"{formatting.amount(row['target'], share)}, give or take {formatting.gap_with_unit(row['tolerance'], share)}"
    )
    found = f"{row['mode']} gives {formatting.level(row)} on fresh deals"
    if row["status"] == "answer":
        opening = f"For {row['goal']}, {found}. The target was {target}."
    else:
        bounded = row["limits"] is not None or round(abs(row["mean"] - row["target"]), 12) <= row["tolerance"]
        limits = ", within every limit" if bounded else ""
        opening = f"For {row['goal']}, nothing was found to reach {target}{limits}. At the closest, {found}."
    parts = [opening]
    if row["worst_cell"] is not None:
        parts.append(f"Furthest off is {row['worst_cell']}, at {formatting.amount(row['worst_mean'], share)}.")
    if row["limits"] is not None:
        parts.append(f"It has {row['limits']}.")
    return formatting.sentences(*parts)


def _describe_goals(rows: Sequence[formatting.Row]) -> str:
    missed = [row["goal"] for row in rows if row["status"] != "answer"]
    if not missed:
        return f"All {len(rows):,} targets were met on fresh deals. The table gives the settings for each."
    which = f"for {formatting.listed(missed)}" if len(missed) <= 3 else "for the others"
    met = f"{len(rows) - len(missed):,} of {len(rows):,} targets were met on fresh deals."
    return f"{met} Nothing was found {which}; the table gives the closest settings."


def _describe_doubt(rows: Sequence[formatting.Row]) -> str:
    """Say how much the doubt about the playtesters' skill matters, for the target where it matters most."""
    doubtful = [row for row in rows if formatting.has_interval(row["doubt_low"], row["doubt_high"])]
    if not doubtful:
        return ""
    row = max(doubtful, key=lambda row: (row["tables_missing"], row["doubt_high"] - row["doubt_low"]))
    mean, low, high = (formatting.amount(row[f"doubt_{name}"], row["share"]) for name in ("mean", "low", "high"))
    where = f" for {row['goal']}" if len(rows) > 1 else ""
    return formatting.sentences(
        f"Given the doubt about the playtesters' skill, they could see anything from {low} to {high}{where}.",
        f"The mean over {formatting.counted(row['tables'], 'plausible table')} is {mean}.",
        f"Whether the target is met depends on which is right: {row['tables_missing']} of them would clearly miss it."
        if row["tables_missing"]
        else "None clearly misses the target.",
    )


def describe_tune(table: pl.DataFrame) -> str:
    chosen = table.filter(pl.col("status") != "alternative")
    rows = chosen.rows(named=True)
    spent, grid = rows[0]["games_spent"], rows[0]["games_of_grid"]
    rough = ((chosen["high"] - chosen["low"]) / 2 > chosen["tolerance"]).fill_null(True) & (chosen["games"] > 1)
    return formatting.sentences(
        _describe_goal(rows[0]) if len(rows) == 1 else _describe_goals(rows),
        _describe_doubt(rows),
        "An interval is wider than the tolerance: raise `games`." if rough.any() else "",
        f"The search took {spent:,} games; trying everything would take {grid:,}." if spent < grid else "",
    )


def _file_comment(table: pl.DataFrame) -> str:
    """A file has no table beside it, so each target gets its own sentences."""
    rows = table.filter(pl.col("status") != "alternative").rows(named=True)
    findings = (formatting.sentences(_describe_goal(row), _describe_doubt([row])) for row in rows)
    return "\n".join(map(formatting.wrapped, findings))
