"""A log of real games, from a CSV file or a workbook: one row a game, with its settings and its result."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from tembo_sim.analysis import formatting
from tembo_sim.analysis.measures import Measure, columns_of, read_measure
from tembo_sim.analysis.selection import cell_value, is_policy_axis
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.engine.core.settings import Setup
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.reading import Row, Table, read_number, read_setting, read_table
from tembo_sim.experiment.reading.nodes import quoted
from tembo_sim.experiment.reading.typed import first_problem

_RESULT_COLUMNS = ("won", "result", "outcome", "win", "won?", "win?")
_WON = ("won", "win", "w", "victory", "success")
_LOST = ("lost", "loss", "lose", "l", "defeat", "fail", "failure")


@dataclass(frozen=True)
class Playtests:
    """The log's games, grouped by set-up. A cell's labels are the settings that the log gives."""

    cells: tuple[Cell, ...]
    results: tuple[tuple[float, ...], ...]  # for each cell, its games' values of the measure
    measure: Measure
    notices: tuple[str, ...]


def _won(game: Game, text: str) -> bool:
    word = spelling.fold(text).rstrip("!.")
    known = dict.fromkeys(_WON, True) | dict.fromkeys(_LOST, False)
    known |= {spelling.fold(outcome.name): index == 0 for index, outcome in enumerate(game.outcomes)}
    if word in known:
        return known[word]
    try:
        return spelling.switch(word)
    except ValueError:
        choices = ["won", "lost", *(outcome.name for outcome in game.outcomes[1:])]
        raise InputError(f"{quoted(text)} is not a result. {suggest(word, choices)}") from None


def _result(game: Game, row: Row, columns: list[str], measure: Measure) -> float | None:
    given = [row.cells[column] for column in columns if column in row.cells]
    found = {float(_won(game, text)) if measure.name == "won" else read_number(text, measure.name) for text in given}
    if len(found) > 1:
        raise InputError(f"this row says both '{given[0]}' and '{given[-1]}'. Mend one.")
    if measure.share and not all(0 <= value <= 1 for value in found):
        raise InputError(f"{measure.name} lies from 0 to 1, so it cannot be {given[0]}.")
    return found.pop() if found else None


def _base_cells(experiment: Experiment, row: Row, given: Mapping[str, Any]) -> list[Cell]:
    """The experiment's cells for this row: its variant if it has several, and all that the log leaves unsaid."""
    cells = list(experiment.cells)
    for axis in (axis for axis in experiment.axes if axis not in given and not is_policy_axis(axis)):
        values = list(dict.fromkeys(str(cell.labels[axis]) for cell in cells))
        if axis == "variant" and axis in row.cells:
            name = spelling.match(row.cells[axis], values)
            if name is None:
                raise InputError(
                    f"the experiment has no variant '{row.cells[axis]}'. {suggest(row.cells[axis], values)}"
                )
            cells = [cell for cell in cells if cell.labels[axis] == name]
        elif len(values) > 1:
            raise InputError(
                f"the experiment has several values of {axis}. Say which was played, in a column `{axis}`."
            )
    return cells


def _cell(experiment: Experiment, row: Row, named: Sequence[str]) -> Cell:
    game = experiment.game
    texts = {name: text for name, text in row.cells.items() if name in game.settings_model.model_fields}
    cells = _base_cells(experiment, row, texts)
    given = {name: read_setting(game, name, text, cells[0].setup.components) for name, text in texts.items()}
    # The likest cell, because a relative change gives each cell a number of its own.
    base = max(cells, key=lambda cell: sum(cell.labels.get(name) == value for name, value in given.items()))
    try:
        setup = Setup(base.setup.settings.changed(**given), base.setup.components)
    except ValidationError as error:
        raise InputError(first_problem(error, game.settings_model)[1]) from error
    game.check(setup)
    cell = replace(base, setup=setup, labels={"variant": base.labels["variant"]} if "variant" in base.labels else {})
    return replace(cell, labels={**cell.labels, **{name: cell_value(game, cell, name) for name in named}})


def _result_columns(table: Table, measure: Measure) -> list[str]:
    wanted = _RESULT_COLUMNS if measure.name == "won" else (measure.name,)
    found = [column for column in wanted if column in table.columns]
    if not found:
        hint = "Add a column `won`, with yes or no." if measure.name == "won" else "Add it, or name another measure."
        raise table.error(f"the log has no column `{wanted[0]}`. {hint}")
    return found


def read_playtests(experiment: Experiment, path: str | os.PathLike[str], measure: str | None = None) -> Playtests:
    """A co-operative game's log needs `won`; a competitive one's, `turns` or another column that skill moves."""
    game, settings = experiment.game, list(experiment.game.settings_model.model_fields)
    chosen = read_measure(experiment, measure or ("won" if game.cooperative else "turns"))
    if chosen.name not in columns_of(experiment):
        raise InputError(f"a log records columns, so the measure must be one of {game.name}'s, not '{chosen.name}'.")
    results = _RESULT_COLUMNS if chosen.name == "won" else (chosen.name,)
    known = [*settings, *results, *(["variant"] if "variant" in experiment.axes else [])]
    table = read_table(path, known)
    columns = _result_columns(table, chosen)
    named = [name for name in settings if name in table.columns]
    games = _grouped(experiment, table, named, columns, chosen)
    if not games:
        raise table.error("the log has no game with a result.")
    cells, values = zip(*games, strict=True)
    return Playtests(cells, tuple(map(tuple, values)), chosen, _notices(table, known, named, columns))


def _grouped(
    experiment: Experiment, table: Table, settings: Sequence[str], results: list[str], measure: Measure
) -> list[tuple[Cell, list[float]]]:
    """Each set-up, however its rows spell it, with its results."""
    games: dict[str, tuple[Cell, list[float]]] = {}
    cells: dict[tuple[str | None, ...], Cell] = {}
    for row in table.rows:
        written = tuple(row.cells.get(name) for name in ("variant", *settings))
        try:
            if (value := _result(experiment.game, row, results, measure)) is None:
                continue
            cell = cells[written] = cells.get(written) or _cell(experiment, row, settings)
        except InputError as error:
            raise table.error(error.problem, row) from error
        games.setdefault(repr(cell.labels), (cell, []))[1].append(value)
    return list(games.values())


def _notices(table: Table, known: Sequence[str], settings: Sequence[str], results: Sequence[str]) -> tuple[str, ...]:
    notices = []
    if extra := [f"'{column}'" for column in table.columns if column not in known]:
        notices.append(f"passed over, as neither a setting nor the result: {formatting.listed(extra, 20)}.")
    finished = {row.line: row for row in table.rows if not row.cells.keys().isdisjoint(results)}
    if unfinished := [str(row.line) for row in table.rows if row.line not in finished]:
        notices.append(f"left out for having no result: row {formatting.listed(unfinished)}.")
    for name in settings:
        if blank := [str(line) for line, row in finished.items() if name not in row.cells]:
            notices.append(f"{name} is blank, so it is taken from the experiment, in row {formatting.listed(blank)}.")
    return (*table.notices, *(f"{table.file}: {notice}" for notice in notices))
