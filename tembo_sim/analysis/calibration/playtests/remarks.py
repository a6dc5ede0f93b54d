"""Settings in words, as in a note, a title or a file's name. They are read if the user says so, and else refused."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from tembo_sim.analysis.calibration.playtests.results import UNFINISHED
from tembo_sim.analysis.calibration.playtests.rows import ROLES, Sheet
from tembo_sim.analysis.calibration.playtests.setups import main_settings, read_logged
from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.selection import cell_value
from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.engine.core.spelling import fold, match
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.reading import Row, SheetChoices, read_spreadsheets
from tembo_sim.experiment.reading.marks import multiple_in, tally, withdraws_row
from tembo_sim.experiment.reading.nodes import quoted
from tembo_sim.experiment.reading.sheet_choices import IGNORE
from tembo_sim.experiment.reading.typed import is_single

FILE_NAME, SHEET_NAME = "file name", "sheet name"  # what the user calls them, as if they were columns
_SETTINGS = "settings"
_MOST_NOTES = 8  # in one message
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")

Played = Sequence[tuple[Row, Cell]]
Stated = list[tuple[str, Any]]


@cache
def _pattern(names: tuple[str, ...], amounts: tuple[str, ...]) -> re.Pattern[str]:
    """A name and its value, an amount and its name, or `solo`. The longest name wins: `support cards`."""
    name, amount = (
        "|".join(each.removesuffix("s").replace("_", "[ -]") + "s?" for each in sorted(some, key=len, reverse=True))
        for some in (names, amounts)
    )
    value = r"\d+|(?<=[ :=])(?-i:[A-Z]|[Oo]n|[Oo]ff|[Yy]es|[Nn]o)"
    own_value = rf"[ :=]+\d+\b(?![ -]?(?:{amount}|p)\b)"  # in `week 2 support 3`, the 2 is no amount
    return re.compile(
        rf"\b(?:(?!player\b)(?P<name>{name})(?: level)?[ :=#-]*(?P<value>{value})"  # `player 2` is a seat
        rf"|(?P<amount>\d+)[ -]?(?:p|(?P<unit>{amount})\b(?!{own_value}))|solo)\b",
        re.IGNORECASE,
    )


def stated_settings(sheet: Sheet, text: str, *, is_note: bool = False) -> Stated:
    """What text such as `Journey 12, two players` says. In a note, `2 elephants` is only talk about the game."""
    game, found = sheet.game, []
    types = {name: field.annotation for name, field in game.settings_model.model_fields.items()}
    plain = [name for name in types if "_" not in name and name not in main_settings(game) and types[name] is not bool]
    names = {name.removesuffix("s"): name for name in types if not (is_note and name in plain)}
    names = {word: name for word, name in names.items() if is_single(types[name])}
    amounts = tuple(name for name in names.values() if types[name] in (int, int | None))
    text = text.replace("_", " ")
    text = re.sub(rf"(?ai)\b({'|'.join(_NUMBERS)})\b", lambda word: str(_NUMBERS.index(word[0].lower())), text)
    for said in _pattern(tuple(names.values()), amounts).finditer(text):
        name = names[fold(said["name"] or said["unit"] or "players").removesuffix("s")]
        with suppress(InputError):
            written = said["value"] or said["amount"] or "1"
            found.append((name, read_logged(game, name, written, sheet.experiment.cells[0].setup.components)))
    return list(dict.fromkeys(found))


def _agree(stated: Iterable[tuple[str, Any]]) -> bool:
    pairs = set(stated)
    return len(dict(pairs)) == len(pairs)


def _in_words(stated: Stated) -> str:
    return formatting.listed(f"{name} {formatting.value_words(value)}" for name, value in stated)


def _noted(sheet: Sheet, row: Row, header: str) -> Stated:
    """A tick says what its header does, as under `Solo?`."""
    text = row.cells.get(header, "")
    return stated_settings(sheet, header if tally(text) == 1 else text, is_note=True)


def _names(sheet: Sheet, path: Path) -> dict[str, str]:
    return {FILE_NAME: path.stem, SHEET_NAME: sheet.table.sheet}


def _with_stated(sheet: Sheet, path: Path, sources: Sequence[str]) -> Sheet:
    """A row's own cells come first, then its notes, the sheet's name and the file's."""
    table, rows = sheet.table, []
    common = [stated_settings(sheet, text) for source, text in _names(sheet, path).items() if source in sources]
    for row in table.rows:
        cells: dict[str, str] = {}
        for stated in (*common, [pair for header in sources for pair in _noted(sheet, row, header)]):
            stated = [(name, value) for name, value in stated if name not in row.cells]
            if not _agree(stated):
                problem = f"this game is said to have {_in_words(stated)}"
                raise table.error(f"{problem}. Mend that, or give {sheet.to_skip(row)}.", row)
            cells |= {name: str(value) for name, value in stated}
        is_heading = row.cells.keys().isdisjoint(sheet.known | table.mapped)
        rows.append(row if is_heading else replace(row, cells=cells | row.cells))
    return replace(sheet, table=replace(table, rows=tuple(rows)))


def read_sheets(experiment: Experiment, path: Path, known: Sequence[str], choices: SheetChoices) -> list[Sheet]:
    """The log's tables, with the settings of the notes and names that the user has chosen to read."""
    own = {
        key: fold(name)
        for key, name in choices.columns.items()
        if fold(name) == _SETTINGS or (match(key, (FILE_NAME, SHEET_NAME)) and fold(name) == IGNORE)
    }
    columns = {key: name for key, name in choices.columns.items() if key not in own}
    tables = read_spreadsheets(path, known, replace(choices, columns=columns), list(ROLES))
    headers = [FILE_NAME, SHEET_NAME, *dict.fromkeys(name for table in tables for name in table.columns)]
    for key in (key for key in own if not match(key, headers)):
        raise InputError(f"there is no column {quoted(key)}. {suggest(key, headers)}", str(path))
    settled, notices = {str(match(key, headers)): name for key, name in own.items()}, list(tables[-1].notices)
    sheets = [Sheet(experiment, table, choices, frozenset(known), notices, frozenset(settled)) for table in tables]
    sources = [header for header, name in settled.items() if name == _SETTINGS]
    return [_with_stated(sheet, path, sources) for sheet in sheets] if sources else sheets


def _unheeded(sheet: Sheet, stated: Stated, played: Played) -> Stated:
    """What is stated of games that would be fitted otherwise, and have no cell of their own to say so."""
    return [
        (name, value)
        for name, value in stated
        if any(
            cell_value(sheet.game, cell, name) != value and not (name in row.cells and sheet.gives(name))
            for row, cell in played
        )
    ]


def check_titles(sheet: Sheet, played: Played, path: Path) -> None:
    """Refuse if a name, a title or a heading says `Journey 12` of games that would be fitted as another."""
    table, choices, lines = sheet.table, sheet.choices, {row.line for row, _ in played}
    rows = [Row(line, {"": " ".join(cells)}) for line, cells in table.titles]
    rows += [row for row in table.rows if row.line not in lines and sheet.known.isdisjoint(row.cells)]
    said = [(f"row {row.line}", " ".join(row.cells.values()), sheet.to_skip(row)) for row in rows]
    said += [
        (name, text, choices.to_map(name)) for name, text in _names(sheet, path).items() if name not in sheet.settled
    ]
    stated = [stated_settings(sheet, text) for _, text, _ in said]
    is_one_set_up = _agree(pair for each in stated for pair in each) and len(choices.sheets) < 2 and not sheet.settled
    for (place, _, to_ignore), each in zip(said, stated, strict=True):
        if unheeded := _unheeded(sheet, each, played):
            options = " ".join(f"--set {name}={value}" for name, value in unheeded)
            by_game = f"say which games it holds for, in a column `{unheeded[0][0]}`"
            if place in (FILE_NAME, SHEET_NAME):
                place, by_game = f"the {place}", f"give {choices.to_map(place, _SETTINGS)}"
            raise table.error(
                f"{place} says {_in_words(unheeded)}, but the games would be fitted otherwise. "
                + f"If that holds for all the games, give {options}. " * is_one_set_up
                + f"To heed it game by game, {by_game}. To pass it over, give {to_ignore}."
            )


def check_notes(sheet: Sheet, played: Played, passed: Sequence[str]) -> None:
    """Refuse if a note gives its game another set-up, takes it back or makes several of it."""
    table, games = sheet.table, {row.line: (row, cell) for row, cell in played}
    is_tallied = not table.mapped.isdisjoint(("count", "wins", "losses"))
    for header in (header for header in table.columns if header in passed or header in sheet.settled):
        found, read = [], ""
        for row, cell in (game for game in games.values() if header in game[0].cells):
            note, unheeded = row.cells[header], _unheeded(sheet, _noted(sheet, row, header), [(row, cell)])
            is_several = (multiple_in(note, "games") or 1) > 1 and not is_tallied
            if unheeded or is_several or withdraws_row(note) or fold(note) in UNFINISHED:
                says = _in_words(unheeded) or quoted(note)
                found.append(f"In row {row.line} it says {says}; to leave that out, give {sheet.to_skip(row)}.")
            if unheeded:
                read = f" To give each row the settings that it names, give {sheet.choices.to_map(header, _SETTINGS)}."
        if found:
            raise table.error(
                f"column {quoted(header)} could change the answer, in {formatting.counted(len(found), 'row')}. "
                f"{' '.join(found[:_MOST_NOTES])}{read} To pass the column over, give {sheet.choices.to_map(header)}."
            )
