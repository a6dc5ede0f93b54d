"""From a table's rows to one row for each game: without spare rows and other games, tallies spread out, and the rows
of one play joined.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from tembo_sim.analysis.calibration.playtests.results import (
    LOSS_COLUMNS,
    RESULT_COLUMNS,
    Ending,
    ending_in_words,
    read_ending,
)
from tembo_sim.analysis.core import formatting
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.reading import Row, SheetChoices, Spreadsheet
from tembo_sim.experiment.reading.headers import words_of
from tembo_sim.experiment.reading.limits import MAX_ROWS
from tembo_sim.experiment.reading.marks import tally
from tembo_sim.experiment.reading.nodes import quoted
from tembo_sim.games import game_names

# What a column can be only if the user says so.
ROLES = {
    "game": "the game's name",
    "play": "the id of a play",
    "names": "the players' names",
    "count": "the number of games in the row",
    "wins": "the row's wins",
    "losses": "the row's losses",
    "results": "the result of one of the row's games",
    "settings": "settings in words",
}
TALLIES = ("wins", "losses", "results")  # the roles that stand in for a result column
_FEWEST_SPARE_ROWS = 3


@dataclass(frozen=True)
class Sheet:
    """One table of a log, and what is needed to read it."""

    experiment: Experiment
    table: Spreadsheet
    choices: SheetChoices
    known: frozenset[str]  # the columns that are read
    notices: list[str]
    settled: frozenset[str] = frozenset()  # the notes and names that the user has had read as settings, or ignored

    @property
    def game(self) -> Game:
        return self.experiment.game

    def note(self, text: str, rows: Iterable[Row]) -> None:
        if lines := list(dict.fromkeys(str(row.line) for row in rows)):
            self.notices.append(f"{self.table.file}: {text} row {formatting.listed(lines)}.")

    def gives(self, name: str) -> bool:
        return name in self.table.columns or (name == "players" and "names" in self.table.mapped)

    def ending(self, row: Row) -> Ending | None:
        """The row's result, or None if it has none or it is not understood. Reading the row reports the latter."""
        try:
            return read_ending(self.game, row.cells)
        except InputError:
            return None

    def to_skip(self, first: Row, last: Row | None = None) -> str:
        return self.choices.to_skip(f"{first.line}..{last.line}" if last else first.line, self.table.sheet)


def names_game(game: Game, text: str) -> bool:
    """`Tembo v2` names Tembo, but `Tembo campaign` is a game of its own."""
    words, own = set(words_of(text)), set(words_of(game.name))
    if any(own < set(words_of(other)) <= words for other in game_names()):
        return False
    return own <= words or set(words_of(game.title)) <= words


def names_in(text: str) -> list[str]:
    return [name.strip() for name in re.split(r"[,;/&+|\n]|\band\b", text) if name.strip()]


def _typed(row: Row) -> set[str]:
    """The columns that hold more than an unticked checkbox, which a spreadsheet saves as FALSE."""
    return {name for name, text in row.cells.items() if text.casefold() not in ("false", "\N{BALLOT BOX}")}


def _without_spare_rows(sheet: Sheet, rows: list[Row]) -> list[Row]:
    table, settings = sheet.table, sheet.game.settings_model.model_fields

    def always_given(games: list[Row]) -> set[str]:
        """The settings, dates and numbers that every one of these rows has."""
        given = set.intersection(*map(_typed, games)) - set(RESULT_COLUMNS) if games else set()
        return {name for name in given if name in settings or games[0].cells[name][0].isdigit()}

    boxes = [name for name in RESULT_COLUMNS if name in rows[-1].cells.keys() - _typed(rows[-1])]
    if not table.mapped.isdisjoint(boxes):
        return rows
    if always_given(typed := [row for row in rows if _typed(row)]):
        sheet.note("left out for holding only unticked boxes:", (row for row in rows if not _typed(row)))
        rows = typed
    last = rows[-1]
    tail = list(takewhile(lambda row: _typed(row) == _typed(last), reversed(rows)))
    games = rows[: -len(tail)]
    unticked = [name for name in RESULT_COLUMNS if name in last.cells.keys() - _typed(last)]
    lacking = always_given(games) - _typed(last) if _typed(last) else len(table.columns) > 1
    if unticked and games and lacking and len(tail) >= _FEWEST_SPARE_ROWS:
        raise table.error(
            "the rows from here on have an unticked box and little else. "
            f"If they are spare, give {sheet.to_skip(tail[-1], last)}. "
            f"If they are games, give {sheet.choices.to_map(unticked[0], unticked[0])}.",
            tail[-1],
        )
    return rows


def _of_this_game(sheet: Sheet, rows: list[Row]) -> list[Row]:
    for row in (row for row in rows if "game" not in row.cells and not sheet.known.isdisjoint(row.cells)):
        raise sheet.table.error(f"this row names no game. Name it, or give {sheet.to_skip(row)}.", row)
    others = [row for row in rows if not names_game(sheet.game, row.cells.get("game", ""))]
    names = formatting.listed(dict.fromkeys(quoted(row.cells.get("game", "")) for row in others))
    sheet.note(f"left out as other games ({names}):", others)
    return [row for row in rows if names_game(sheet.game, row.cells.get("game", ""))]


def _joined(sheet: Sheet, rows: list[Row]) -> Iterator[Row]:
    plays: dict[str | int, list[Row]] = {}
    for row in rows:
        plays.setdefault(row.cells.get("play", row.line), []).append(row)
    chosen = sheet.experiment.cells[0].setup.settings.model_fields_set
    if (
        len(plays) < len(rows)
        and "names" not in sheet.table.mapped
        and "players" not in {*sheet.table.columns, *chosen}
    ):
        raise sheet.table.error(
            "a play has several rows, and no column gives its players. If each row is a player, name their column, "
            f"as in {sheet.choices.to_map('Name', 'names')}. Otherwise give --set players=N."
        )
    for first, *others in plays.values():
        cells = dict(first.cells)
        for row in others:
            for name, text in row.cells.items():
                if name == "names":
                    cells[name] = f"{cells.get(name, '')}, {text}"
                elif spelling.fold(cells.setdefault(name, text)) != spelling.fold(text) and name in sheet.known:
                    problem = f"this is the same play as row {first.line}, but its {name} differs"
                    raise sheet.table.error(f"{problem}. Mend one, or give {sheet.to_skip(row)}.", row)
        yield Row(first.line, cells)


def _with_players(row: Row) -> Row:
    names = names_in(row.cells.get("names", ""))
    return replace(row, cells={"players": str(len(names))} | row.cells) if names else row


def _tally(sheet: Sheet, row: Row, role: str) -> int:
    """A number of games, where a mark is one and a blank is none."""
    text = row.cells.get(role, "0")
    if (count := tally(text)) is not None:
        return count
    if (ending := ending_in_words(sheet.game, text)) and ending.won is {"wins": True, "losses": False}.get(role, 0):
        return 1
    raise sheet.table.error(f"{role} must be a number of games, not {quoted(text)}.", row)


def _one_for_each_result(sheet: Sheet, rows: list[Row]) -> list[Row]:
    for name in (name for name in (*RESULT_COLUMNS, "wins", "losses", "count") if sheet.table.values(name)):
        header = next((key for key, given in sheet.choices.columns.items() if given == name), name)
        further = f" If it is one more game, give {sheet.choices.to_map(header, 'results')}." * (name not in ROLES)
        raise sheet.table.error(
            f"column {quoted(header)} stands beside the results of single games.{further} "
            f"If it sums them up, give {sheet.choices.to_map(header)}."
        )
    return [
        replace(row, cells=row.cells | ({"result": text} if text else {}))
        for row in rows
        for text in row.cells.get("results", "").split("\n")
    ]


def _check_counted_results(sheet: Sheet, rows: list[Row]) -> None:
    """Refuse a number as the result of a row of several games. Beside 5 games, a 1 could mean one win or five."""
    for name in (name for name in RESULT_COLUMNS if name not in sheet.table.mapped):
        for row in (row for row in rows if row.cells.get(name, "").isdecimal() and _tally(sheet, row, "count") > 1):
            role, choices = "losses" if name in LOSS_COLUMNS else "wins", sheet.choices
            is_switch = set(sheet.table.values(name)) <= {"0", "1"}
            raise sheet.table.error(
                f"this row is several games, and its {name} is a number. "
                f"If the column counts {role}, give {choices.to_map(name, role)}."
                + f" If 1 and 0 mean all of a row's games and none, give {choices.to_map(name, name)}."
                * is_switch,
                row,
            )


def _counted(sheet: Sheet, row: Row) -> list[tuple[Row, int]]:
    mapped = sheet.table.mapped
    games = _tally(sheet, row, "count") if "count" in mapped and "count" in row.cells else None
    wins, losses = (_tally(sheet, row, role) if role in mapped else None for role in ("wins", "losses"))
    if wins is None and losses is None:
        return [(row, 1 if games is None else games)]
    total = games if games is not None else 1 if wins is None or losses is None else wins + losses
    wins = total - (losses or 0) if wins is None else wins
    losses = total - wins if losses is None else losses
    if min(wins, losses) < 0 or wins + losses != total:
        advice = f"Name the column that counts the games, as in {sheet.choices.to_map('Games', 'count')}, or mend it."
        raise sheet.table.error(
            f"the wins and losses do not add up to {formatting.counted(total, 'game')}. {advice}", row
        )
    return [(replace(row, cells=row.cells | {"won": won}), count) for won, count in (("yes", wins), ("no", losses))]


def game_rows(sheet: Sheet) -> list[Row]:
    rows, mapped = _without_spare_rows(sheet, list(sheet.table.rows)), sheet.table.mapped
    if "game" in mapped:
        rows = _of_this_game(sheet, rows)
    if "play" in mapped:
        rows = list(_joined(sheet, rows))
    if "names" in mapped:
        rows = [_with_players(row) for row in rows]
    if "results" in mapped:
        rows = _one_for_each_result(sheet, rows)
    if "count" in mapped:
        _check_counted_results(sheet, rows)
    counted = [pair for row in rows for pair in _counted(sheet, row)]
    if sum(count for _, count in counted) > MAX_ROWS:
        raise InputError(f"the log passes the limit of {MAX_ROWS:,} games.", sheet.table.file)
    return [row for row, count in counted for _ in range(count)]
