"""Read a log's games, group them by set-up, and say what was read."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tembo_sim.analysis.calibration.playtests.doubts import check_columns
from tembo_sim.analysis.calibration.playtests.remarks import check_notes, check_titles, read_sheets
from tembo_sim.analysis.calibration.playtests.results import RESULT_COLUMNS, read_ending, read_value
from tembo_sim.analysis.calibration.playtests.rows import TALLIES, Sheet, game_rows
from tembo_sim.analysis.calibration.playtests.setups import main_settings, read_cell
from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.measures import Measure, columns_of, read_measure
from tembo_sim.analysis.core.selection import cell_value
from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.reading import Row, SheetChoices
from tembo_sim.experiment.reading.marks import tally
from tembo_sim.experiment.reading.nodes import quoted
from tembo_sim.experiment.results.replay import Replay

# One real game, by the names of the game's result columns. What the log does not give is absent, as `outcome` is for
# a loss of unknown cause.
Playtest = Mapping[str, Any]


@dataclass(frozen=True)
class Playtests:
    """The log's games, grouped by set-up. A cell's labels are the settings that the log gives."""

    cells: tuple[Cell, ...]
    games: tuple[tuple[Playtest, ...], ...]  # for each cell; every game has a value of the measure
    measure: Measure
    summary: str  # what was read, in words
    notices: tuple[str, ...]
    replays: tuple[Replay, ...] = ()  # those of the games whose moves were recorded
    written: tuple[tuple[str, list[Any]], ...] = ()  # each sheet's place, and all that it says of each game


class _SheetReader:
    """Reads the games of one sheet. `named` has the settings that any sheet of the log gives."""

    def __init__(self, sheet: Sheet, measure: Measure, named: Sequence[str]) -> None:
        self.sheet, self.measure, self.named = sheet, measure, named
        self._columns = {
            name: column
            for name, column in columns_of(sheet.experiment).items()
            if name in sheet.known and name in sheet.table.columns and name not in (*RESULT_COLUMNS, *named)
        }
        self._cells: dict[tuple[str | None, ...], Cell] = {}
        self._noted: dict[str, list[Row]] = {}
        self._blank: list[Row] = []
        self._unread_causes: list[Row] = []
        self.written: list[Any] = []

    def read(self, path: Path) -> list[tuple[Cell, Playtest]]:
        sheet, played, games = self.sheet, [], []
        passed = check_columns(sheet)
        self._check_measure()
        for row in game_rows(sheet):
            try:
                if game := self._game(row):
                    played.append((row, self._cell(row)))
                    games.append(game)
            except InputError as error:
                raise sheet.table.error(f"{error.problem} {self._advice(row, error)}", row) from error
        check_titles(sheet, played, path)
        check_notes(sheet, played, passed)
        self._check_blank_results(games)
        self._check_causes(games)
        self._check_blank_settings(played)
        if passed:
            self._name_passed_over(passed)
        sheet.note("left out for having no result:", self._blank)
        for text, rows in self._noted.items():
            sheet.note(text, rows)
        for (row, cell), result in zip(played, games, strict=True):
            self.written.append((cell.labels, result, [row.cells.get(name) for name in passed]))
        return [(cell, game) for (_, cell), game in zip(played, games, strict=True)]

    def _name_passed_over(self, passed: Sequence[str]) -> None:
        sheet = self.sheet
        names = formatting.listed(map(quoted, passed), 20)
        sheet.notices.append(f"{sheet.table.file}: passed over, as neither a setting nor a result: {names}.")

    def _check_measure(self) -> None:
        table, name = self.sheet.table, self.measure.name
        is_tallied = name == "won" and not table.mapped.isdisjoint(TALLIES)
        if not is_tallied and set(table.columns).isdisjoint(RESULT_COLUMNS if name == "won" else [name]):
            raise table.error(
                f"the log has no column `{name}`, only {formatting.listed(map(quoted, table.columns), 12)}. "
                f"Add it, or say which it is, as in {self.sheet.choices.to_map('HEADER', name)}."
            )

    def _advice(self, row: Row, error: InputError) -> str:
        choices, skip = self.sheet.choices, f"To leave the row out, give {self.sheet.to_skip(row)}."
        if error.problem.startswith("players") and not any(map(str.isdigit, row.cells.get("players", "0"))):
            return f"If the column lists their names, give {choices.to_map('players', 'names')}."
        for name in (name for name in RESULT_COLUMNS if error.problem.startswith(quoted(row.cells.get(name, "")))):
            if None not in map(tally, self.sheet.table.values(name)):
                role = "losses" if name.startswith("los") else "wins"
                return f"If the column marks or counts {role}, give {choices.to_map(name, role)}. {skip}"
        return skip

    def _note(self, text: str, row: Row) -> None:
        self._noted.setdefault(text, []).append(row)

    def _cell(self, row: Row) -> Cell:
        written = tuple(row.cells.get(name) for name in ("variant", *self.named))
        if written not in self._cells:
            self._cells[written] = read_cell(self.sheet.experiment, row.cells, self.named)
        return self._cells[written]

    def _game(self, row: Row) -> Playtest | None:
        """A fault in what is fitted is refused. Any other result that cannot be read is unknown, with a notice."""
        game, found = self.sheet.game, dict[str, Any]()
        try:
            ending = read_ending(game, row.cells) if game.cooperative else None
        except InputError:
            if self.measure.name == "won":
                raise
            ending = None
            self._note("the result was not understood, and is taken as unknown, in", row)
        if ending and ending.won is None:
            self._note("left out as unfinished:", row)
            return None
        if ending:
            found = {"won": ending.won} | ({"outcome": ending.outcome} if ending.outcome else {})
            if ending.free_text:
                self._note("free text beside the result was passed over, in", row)
                self._unread_causes += [row] * (not ending.outcome)
        for name, column in self._columns.items():
            if name in row.cells and not spelling.means_nothing(row.cells[name]):
                labels = game.labels(self._cell(row).setup) if column.type == "text" else {}
                try:
                    found[name] = read_value(name, column, row.cells[name], labels)
                except InputError:
                    if name in (self.measure.name, *game.logged):
                        raise
                    self._note(f"{name} was not understood, and is taken as unknown, in", row)
        if found:
            for name, (least, most) in game.insight.result_ranges(self._cell(row).setup).items():
                if not least <= found.get(name, least) <= most:
                    raise InputError(
                        f"{name} is from {least} to {most} in this set-up, so it cannot be {row.cells[name]}."
                    )
        if self.measure.name not in found:
            self._blank.append(row)
            return None
        if self.measure.share and not 0 <= found[self.measure.name] <= 1:
            raise InputError(f"{self.measure.name} lies from 0 to 1, so it cannot be {row.cells[self.measure.name]}.")
        return found

    def _check_causes(self, games: Sequence[Playtest]) -> None:
        """If one cause were always written in other words, the rest would seem commoner than they are."""
        sheet = self.sheet
        if self._unread_causes and any("outcome" in game and not game["won"] for game in games):
            row, causes = self._unread_causes[0], ", ".join(outcome.name for outcome in sheet.game.outcomes[1:])
            text = " ".join(quoted(row.cells[name]) for name in RESULT_COLUMNS if name in row.cells)
            problem = f"{text} names no cause of loss, though other rows do. Write one of {causes}, or just lost"
            raise sheet.table.error(f"{problem}. To leave the row out, give {sheet.to_skip(row)}.", row)

    def _check_blank_results(self, games: Sequence[Playtest]) -> None:
        """Where only wins are marked, or only losses, a blank may be the other."""
        sheet, blank = self.sheet, self._blank
        if (
            self.measure.name == "won"
            and blank
            and len({game["won"] for game in games}) == 1
            and "results" not in sheet.table.mapped
        ):
            marked, other = ("wins", "loss") if games[0]["won"] else ("losses", "win")
            column = next(name for name in RESULT_COLUMNS if sheet.table.values(name))
            raise sheet.table.error(
                f"the result is blank, and the log marks only {marked}. If a blank is a {other}, give "
                f"{sheet.choices.to_map(column, marked)}. To leave the row out, give {sheet.to_skip(blank[0])}.",
                blank[0],
            )

    def _check_blank_settings(self, played: Sequence[tuple[Row, Cell]]) -> None:
        """A blank may mean "as above", unless the experiment sets the value or the default is none or off."""
        game = self.sheet.game
        for name in self.named:
            above = None
            for row, cell in played:
                value = cell_value(game, cell, name)
                if name in row.cells:
                    above = value
                    continue
                is_meant = name in cell.setup.settings.model_fields_set or not getattr(cell.setup.settings, name)
                if above not in (None, value) and not is_meant and name in self.sheet.table.columns:
                    problem = f"{name} is blank, which could mean {above}, as above, or the default, {value}"
                    advice = f"Fill it in, or say what every blank is, as in --set {name}={above}."
                    raise self.sheet.table.error(f"{problem}. {advice}", row)
                self._note(
                    f"{name} is blank, so it is taken from the experiment ({formatting.value_words(value)}), in", row
                )


def _summary(sheets: Sequence[Sheet], cells: Sequence[Cell], games: Sequence[Playtest], named: Sequence[str]) -> str:
    game, titles = sheets[0].game, [quoted(sheet.table.sheet) for sheet in sheets if sheet.table.sheet]
    place = f" from sheet{'s' * (len(titles) > 1)} {formatting.listed(titles, 12)}" if titles else ""
    wins = f", {sum(each['won'] for each in games):,} won," if all("won" in each for each in games) else ""
    setups = [formatting.labels_words(cell.labels) for cell in cells if cell.labels]
    listed = "; ".join(setups[:6]) + f"; and {len(setups) - 6} more" * (len(setups) > 6)
    chosen = {*main_settings(game), *(name for cell in cells for name in cell.setup.settings.model_fields_set)}
    taken = [
        f"{name} {' or '.join(dict.fromkeys(formatting.value_words(cell_value(game, cell, name)) for cell in cells))}"
        for name in game.settings_model.model_fields
        if name in chosen and name not in named
    ]
    return formatting.sentences(
        f"Read {formatting.counted(len(games), 'game')}{wins}{place} in {formatting.counted(len(cells), 'set-up')}"
        + (f": {listed}." if listed else "."),
        f"Taken from the experiment: {', '.join(taken)}." if taken else "",
        "Other settings have their defaults.",
    )


def log_measure(experiment: Experiment, measure: str | None) -> Measure:
    """A co-operative game's log needs `won`; a competitive one's, `turns` or another column that skill moves."""
    game = experiment.game
    chosen = read_measure(experiment, measure or ("won" if game.cooperative else "turns"))
    if chosen.name not in columns_of(experiment):
        raise InputError(f"a log records columns, so the measure must be one of {game.name}'s, not '{chosen.name}'.")
    return chosen


def read_playtests(
    experiment: Experiment,
    path: str | os.PathLike[str],
    measure: str | None = None,
    choices: SheetChoices | None = None,
) -> Playtests:
    game, settings, choices = experiment.game, experiment.game.settings_model.model_fields, choices or SheetChoices()
    chosen, columns = log_measure(experiment, measure), columns_of(experiment)
    known = [*settings, *(name for name in columns if name not in RESULT_COLUMNS)]
    known += [*(RESULT_COLUMNS if game.cooperative else ()), *(["variant"] if "variant" in experiment.axes else [])]
    sheets = read_sheets(experiment, Path(path), known, choices)
    tables, notices = [sheet.table for sheet in sheets], sheets[0].notices
    given = {name for table in tables for name in table.columns}
    given |= {name for table in tables for row in table.rows for name in row.cells}
    given |= {"players" for table in tables if "names" in table.mapped}
    named = [name for name in settings if name in given]
    readers = [_SheetReader(sheet, chosen, named) for sheet in sheets]
    played = [pair for reader in readers for pair in reader.read(Path(path))]
    if not played:
        raise InputError("the log has no game with a result.", str(Path(path)))
    by_setup: dict[str, tuple[Cell, list[Playtest]]] = {}
    for cell, result in played:  # one set-up, however its rows spell it
        by_setup.setdefault(repr(cell.labels), (cell, []))[1].append(result)
    cells, games = zip(*by_setup.values(), strict=True)
    summary = _summary(sheets, cells, [result for _, result in played], named)
    written = tuple((reader.sheet.table.file, reader.written) for reader in readers)
    return Playtests(cells, tuple(map(tuple, games)), chosen, summary, tuple(notices), written=written)
