"""Refuse a log if a column or a title that is not read could change the answer, and say how to settle it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from tembo_sim.analysis import formatting
from tembo_sim.analysis.playtests.results import RESULT_COLUMNS, UNFINISHED, ending_in_words, means_nothing, switch
from tembo_sim.analysis.playtests.rows import Sheet, names_game, names_in
from tembo_sim.analysis.playtests.setups import main_settings, read_logged, stated_settings
from tembo_sim.analysis.selection import cell_value
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.spelling import fold
from tembo_sim.experiment.plan.model import Cell
from tembo_sim.experiment.reading import Row
from tembo_sim.experiment.reading.headers import is_one_each, is_quantity, is_remark, resembled, stems_of, words_of
from tembo_sim.experiment.reading.nodes import quoted

_PLAY_ID = {"play", "game", "match", "session", "playtest", "test", "id", "playid", "gameid", "uuid", "timestamp"}
_PLAY_ID |= {"no", "nr", "num", "number", "index", "row"}
_GAME_NAME = {"game", "board", "boardgame", "name", "title", "played", "which", "what", "did", "you", "play"}
_PEOPLE = {"who", "people", "tester", "playtester", "participant", "name", "team", "group"}
_RULES = {
    "variant",
    "expansion",
    "module",
    "mode",
    "difficulty",
    "rule",
    "handicap",
    "scenario",
    "map",
    "mission",
    "level",
}
_USUAL_RULES = {"base", "standard", "normal", "default"}
_VOID_IF = dict.fromkeys((*UNFINISHED, "nowinstats", "exclude", "excluded", "void", "ignore", "cheated"), True)
_VOID_IF |= dict.fromkeys(("finished", "complete", "completed", "valid", "include", "counts"), False)
_RESULT_WORDS = {"win", "won", "loss", "lost", "lose", "result", "outcome", "victory", "defeat", "success"}
_ABOUT_A_PLAYER = {"seat", "position", "startposition", "new", "winner", "rank", "userid", "team"}
_GAME_KEYS = ("cell", "deal", "play", "seed")  # as in a table of simulated games
_MOST_VALUES = 50  # of a column, tried as a setting


class _Doubt(NamedTuple):
    finding: str
    name: str | None = None  # under which the column could be read
    advice: str = "To read it so"


def _other_games(sheet: Sheet, header: str, values: Sequence[str]) -> _Doubt | None:
    game, names, words = sheet.game, list(dict.fromkeys(values)), set(words_of(header))
    is_named = words <= _GAME_NAME and bool(words & {"game", "boardgame"})
    is_named = is_named and not any(re.fullmatch(r"(?i)(game|g)?\W*\d+", name) for name in names)
    if not is_named and fold(game.title) not in {fold(name.split(":")[0]) for name in names}:
        return None
    if len({fold(name) for name in names}) == 1 and names_game(game, names[0]):
        return None
    advice = f"To count only the rows that name {game.title}"
    return _Doubt(f"names other games ({formatting.listed(map(quoted, names))})", "game", advice)


def _tally(sheet: Sheet, header: str, values: Sequence[str]) -> _Doubt | None:
    is_tallied = not sheet.table.mapped.isdisjoint(("wins", "losses"))
    if not is_quantity(header, ["0"] if is_tallied else values) or resembled(header, sheet.known - set(RESULT_COLUMNS)):
        return None
    words = set(words_of(header))
    role = "wins" if words & {"wins", "won"} else "losses" if words & {"losses", "lost"} else "count"
    return _Doubt(
        "looks like a number of games", role, f"If it is each row's {role.replace('count', 'number of games')}"
    )


def _is_play_id(header: str) -> bool:
    return set(words_of(header)) <= _PLAY_ID


def _repeated_play(sheet: Sheet, header: str, values: Sequence[str]) -> _Doubt | None:
    value, count = Counter(values).most_common(1)[0]
    if count == 1 or not _is_play_id(header) or "play" in sheet.table.mapped or names_game(sheet.game, value):
        return None
    if fold(header) == "timestamp" and ":" not in value:
        return None
    return _Doubt(f"has {quoted(value)} in {count} rows", "play", "If such rows are one game")


def _row_for_each_player(sheet: Sheet, header: str, values: Sequence[str]) -> _Doubt | None:
    """Neighbouring rows with the same date, set-up and result, but another person."""
    table = sheet.table
    if "play" in table.mapped or not set() < stems_of(header) <= _PEOPLE | {"player", "username", "your"}:
        return None
    for date in (name for name in table.columns if "date" in words_of(name)):
        for first, second in pairwise(row for row in table.rows if date in row.cells):
            is_alike = all(first.cells.get(name) == second.cells.get(name) for name in (date, *sheet.known))
            if is_alike and first.cells.get(header) != second.cells.get(header):
                advice = f"If each {date} is one game, give {sheet.choices.to_map(date, 'play')}; to count its players"
                return _Doubt(f"suggests that rows {first.line} and {second.line} are one game", "names", advice)
    return None


def _void_games(sheet: Sheet, header: str, values: Sequence[str]) -> _Doubt | None:
    words = words_of(header)
    flag = next((_VOID_IF[word] for word in ("".join(words), *words) if word in _VOID_IF), None)
    for row in (row for row in sheet.table.rows if header in row.cells):
        text = row.cells[header]
        is_void = flag is not None and (text in ("x", "X") or switch(text)) is flag
        if (is_void or fold(text) in UNFINISHED) and not row.cells.keys().isdisjoint(sheet.known - _settings(sheet)):
            return _Doubt(f"suggests that row {row.line} does not count. To leave it out, give {sheet.to_skip(row)}")
    return None


def _settings(sheet: Sheet) -> set[str]:
    return set(sheet.game.settings_model.model_fields)


def _results(sheet: Sheet, header: str, values: Sequence[str]) -> _Doubt | None:
    """A column that tells how games ended, in rows where no other does."""
    if "won" not in sheet.known or not sheet.table.mapped.isdisjoint(("wins", "losses")):
        return None
    words = set(words_of(header))
    for row in (row for row in sheet.table.rows if header in row.cells and row.cells.keys().isdisjoint(RESULT_COLUMNS)):
        if (ending := ending_in_words(sheet.game, row.cells[header])) and ending.won is not None:
            return _Doubt("looks like the result", "outcome" if "result" in sheet.table.columns else "result")
        if switch(row.cells[header]) is not None and (stems_of(header) | words) & (_RESULT_WORDS | {"losses"}):
            is_loss = words & {"loss", "losses", "lost", "lose", "defeat"} and not words & {"win", "won"}
            return _Doubt("looks like the result", "lost" if is_loss else "won")
    return None


def _could_be(sheet: Sheet, name: str, values: Sequence[str]) -> bool:
    """Whether most of the values are possible for this setting, and not all are what the experiment has anyway."""
    cell, tried, read = sheet.experiment.cells[0], list(dict.fromkeys(values))[:_MOST_VALUES], []
    for text in tried:
        with suppress(InputError):
            read.append(read_logged(sheet.game, name, text, cell.setup.components))
    return 2 * len(read) > len(tried) and any(value != cell_value(sheet.game, cell, name) for value in read)


def _setting(sheet: Sheet, header: str, values: Sequence[str]) -> _Doubt | None:
    table, stems = sheet.table, stems_of(header)
    given = {*table.columns, *(["players"] if "names" in table.mapped else [])}
    missing = [name for name in sheet.game.settings_model.model_fields if name not in given]
    main = [name for name in main_settings(sheet.game) if name in missing]
    name = resembled(header, sorted(sheet.known - set(RESULT_COLUMNS)))
    has_names = name == "players" or (stems & _PEOPLE and any(len(names_in(text)) > 1 for text in values))
    if "players" not in table.columns and has_names and not any(map(str.isdigit, "".join(values))):
        return _Doubt("looks like the players' names", "names", "To count them")
    if name in missing or (name == "variant" and name not in given):
        return _Doubt(f"looks like the setting `{name}`", name)
    is_index = _is_play_id(header) or (header.startswith("column ") and len(set(values)) == len(values) > 2)
    is_aside = is_remark(header) or is_one_each(header, values) or stems <= _ABOUT_A_PLAYER
    if is_index or (is_aside and not stems & _RULES):
        return None
    if name:
        is_twin = name in _settings(sheet) and _could_be(sheet, name, values)
        return _Doubt(f"looks like a second `{name}`") if is_twin else None
    candidates = [*(name for name in missing if stems <= stems_of(name)), *main]
    if fitting := [name for name in dict.fromkeys(candidates) if _could_be(sheet, name, values)]:
        return _Doubt(f"has values that could be {' or '.join(fitting[:3])}", fitting[0], f"If it is {fitting[0]}")
    unusual = {fold(text) for text in values if not means_nothing(text) and switch(text) is not False} - _USUAL_RULES
    if (stems & _RULES and unusual) or ("version" in stems and len(unusual) > 1):
        name = "variant" if "variant" in sheet.known else None
        return _Doubt("may name rules that the experiment does not have", name, "If it names the experiment's variants")
    return None


def check_columns(sheet: Sheet) -> list[str]:
    """The columns that are passed over. If some could change the answer, one refusal names them all."""
    table, findings = sheet.table, []
    passed = [name for name in table.columns if name not in sheet.known and name not in table.mapped]
    for header in (name for name in passed if not ("deal" in passed and name in _GAME_KEYS)):
        checks = (_other_games, _void_games, _tally, _repeated_play, _row_for_each_player, _results, _setting)
        if doubt := next(filter(None, (check(sheet, header, table.values(header)) for check in checks)), None):
            read = f" {doubt.advice}, give {sheet.choices.to_map(header, doubt.name)}." if doubt.name else ""
            ignore = f"To pass the column over, give {sheet.choices.to_map(header)}."
            findings.append(f"column {quoted(header)} {doubt.finding}.{read} {ignore}")
    if findings:
        raise table.error("\nAlso, ".join(findings))
    return passed


def _remarks(sheet: Sheet, played: Sequence[tuple[Row, Cell]]) -> Iterator[tuple[str, str, Row | None, str]]:
    """Text about all the games: where it is, the text, its row, and how to pass it over."""
    table, lines = sheet.table, {row.line for row, _ in played}
    yield "the sheet's name", table.sheet, None, ""
    titles = [Row(line, dict(zip(map(str, range(len(cells))), cells, strict=True))) for line, cells in table.titles]
    headings = [row for row in table.rows if row.line not in lines and sheet.known.isdisjoint(row.cells)]
    for row in (*titles, *headings):
        yield "this row", " ".join(row.cells.values()), row, sheet.to_skip(row)


def check_remarks(sheet: Sheet, played: Sequence[tuple[Row, Cell]], passed: Sequence[str]) -> None:
    """Refuse if a title or a note says `Journey 12` of games that would be fitted as another."""
    game = sheet.game

    def check(
        place: str, text: str, at: Row | None, ignore: str, games: Sequence[tuple[Row, Cell]], names: list[str]
    ) -> None:
        for name, value in stated_settings(games[0][1], game, text, names):
            for taken in (cell_value(game, cell, name) for row, cell in games if name not in row.cells):
                if taken != value:
                    advice = f"If that holds for all the games, give --set {name}={value}."
                    advice += f" To pass it over, give {ignore}." * bool(ignore)
                    raise sheet.table.error(
                        f"{place} says {name} {value}, but the experiment has {taken}. {advice}", at
                    )

    for remark in _remarks(sheet, played) if played else ():
        check(*remark, played, list(game.settings_model.model_fields))
    for row, cell in played:
        for header in (header for header in passed if header in row.cells):
            place, names = f"column {quoted(header)}", [name for name in main_settings(game) if name not in row.cells]
            check(place, row.cells[header], row, sheet.choices.to_map(header), [(row, cell)], names)
