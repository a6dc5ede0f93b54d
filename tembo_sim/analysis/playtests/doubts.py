"""Refuse a log if a column that is not read could change the answer, and say how to settle it."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from tembo_sim.analysis import formatting
from tembo_sim.analysis.playtests.remarks import stated_settings
from tembo_sim.analysis.playtests.results import RESULT_COLUMNS, UNFINISHED, ending_in_words
from tembo_sim.analysis.playtests.rows import ROLES, TALLIES, Sheet, names_game, names_in
from tembo_sim.analysis.playtests.setups import main_settings, read_logged
from tembo_sim.analysis.selection import cell_value
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.spelling import fold
from tembo_sim.experiment.reading.headers import is_one_each, is_quantity, is_remark, resembled, stems_of, words_of
from tembo_sim.experiment.reading.marks import are_small_counts, means_nothing, switch, tally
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
_CAUSE_WORDS = {"cause", "reason"}
_ABOUT_A_PLAYER = {"seat", "position", "startposition", "new", "winner", "rank", "userid", "team"}
_GAME_KEYS = ("cell", "deal", "play", "seed")  # as in a table of simulated games
_MOST_VALUES = 50  # of a column, tried as a setting


class _Doubt(NamedTuple):
    finding: str
    name: str | None = None  # under which the column could be read
    advice: str = "To read it so"
    readings: Sequence[str] = ()  # in place of a name, if only the values tell: all that they fit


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
    counts = ["0"] if is_tallied else [str(tally(text)) if set(text) <= set("|/I ") else text for text in values]
    if not is_quantity(header, counts) or resembled(header, sheet.known - set(RESULT_COLUMNS)):
        return None
    words = set(words_of(header))
    role = "wins" if words & {"wins", "won"} else "losses" if words & {"losses", "lost"} else "count"
    readings = _readings(sheet, header, values)
    return _Doubt("looks like a number of games", readings=[role] if role != "count" else readings)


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


def _is_numbered(sheet: Sheet, header: str) -> bool:
    """Whether it is one of a series, such as `Game 1` and `Game 2`."""
    return sum(re.sub(r"\d+", "#", name) == re.sub(r"\d+", "#", header) for name in sheet.table.columns) > 1


def _is_further_game(sheet: Sheet, header: str, values: Sequence[str]) -> bool:
    """Whether the column holds only results, and these cannot be of the game that the rest of the row describes."""

    def won(text: str) -> bool | None:
        return ending.won if (ending := ending_in_words(sheet.game, text)) else None

    if not all(means_nothing(text) or ending_in_words(sheet.game, text) for text in set(values)):
        return False
    for row in (row for row in sheet.table.rows if won(row.cells.get(header, "")) is not None):
        said = {won(text) for text in row.cells.values()} | {switch(row.cells.get(name, "")) for name in ("won", "win")}
        if said >= {True, False} or "results" in sheet.table.mapped or _is_numbered(sheet, header):
            return True
    return False


def _results(sheet: Sheet, header: str, values: Sequence[str]) -> _Doubt | None:
    """A column that tells how games ended, in rows where no other does."""
    if "won" in sheet.known and _is_further_game(sheet, header, values):
        return _Doubt("holds results", readings=["results"])
    if "won" not in sheet.known or not sheet.table.mapped.isdisjoint(TALLIES):
        return None
    words = set(words_of(header))
    for row in (row for row in sheet.table.rows if header in row.cells and row.cells.keys().isdisjoint(RESULT_COLUMNS)):
        if (ending := ending_in_words(sheet.game, row.cells[header])) and ending.won is not None:
            return _Doubt("looks like the result", "outcome" if "result" in sheet.table.columns else "result")
        if switch(row.cells[header]) is not None and (stems_of(header) | words) & (_RESULT_WORDS | {"losses"}):
            is_loss = words & {"loss", "losses", "lost", "lose", "defeat"} and not words & {"win", "won"}
            names = ["lost", "losses"] if is_loss else ["won", "wins"]
            return _Doubt("looks like the result", readings=names if values[0].isdecimal() else names[:1])
    return None


def _causes(sheet: Sheet, header: str, values: Sequence[str]) -> _Doubt | None:
    """A column that tells why games were lost, in rows where the result does not."""

    def names_outcome(text: str) -> bool:
        return bool((ending := ending_in_words(sheet.game, text)) and ending.outcome and not ending.won)

    free = [name for name in ("outcome", "result") if name in sheet.known and name not in sheet.table.columns]
    for row in (
        row for row in sheet.table.rows if "won" in sheet.known and not means_nothing(row.cells.get(header, "-"))
    ):
        is_cause = names_outcome(row.cells[header]) or stems_of(header) & _CAUSE_WORDS
        if is_cause and not any(names_outcome(row.cells.get(name, "")) for name in RESULT_COLUMNS):
            return _Doubt("looks like the cause of a loss", next(iter(free), None))
    return None


def _logged_number(sheet: Sheet, header: str, values: Sequence[str]) -> _Doubt | None:
    name = resembled(header, [name for name in sheet.game.logged if name not in sheet.table.columns])
    return _Doubt(f"looks like the result `{name}`", name) if name and any(map(str.isdigit, "".join(values))) else None


def _could_be(sheet: Sheet, name: str, values: Sequence[str]) -> bool:
    """Whether most of the values are possible for this setting, and not all are what the experiment has anyway."""
    usual = cell_value(sheet.game, sheet.experiment.cells[0], name)
    return any(value != usual for value in _read_as(sheet, name, values))


def _read_as(sheet: Sheet, name: str, values: Sequence[str]) -> list[object]:
    """The values as this setting's, or none unless most are possible."""
    tried, read = list(dict.fromkeys(values))[:_MOST_VALUES], []
    for text in tried:
        with suppress(InputError):
            read.append(read_logged(sheet.game, name, text, sheet.experiment.cells[0].setup.components))
    return read if 2 * len(read) > len(tried) else []


def _readings(sheet: Sheet, header: str, values: Sequence[str]) -> list[str]:
    """The free roles and settings that the values fit. Of the many numeric settings, only the main and the named."""
    table, fields, counts = sheet.table, sheet.game.settings_model.model_fields, set(map(tally, values))
    are_switches, roles = counts <= {0, 1}, []
    if are_switches and stated_settings(sheet, header, is_note=True):
        return ["settings"]
    if None not in counts and not are_switches:
        roles.append("count")
    if None not in counts and "won" in sheet.known and not any(map(table.values, RESULT_COLUMNS)):
        is_result = None not in map(switch, values) and table.mapped.isdisjoint(("wins", "losses"))
        if is_result:
            roles += ["results"] if _is_numbered(sheet, header) else ["won", "lost"]
        if not is_result or values[0].isdecimal():
            roles += ["wins", "losses"]
    names = [*(name for name in fields if stems_of(header) <= stems_of(name)), *main_settings(sheet.game), *roles]
    names += [name for name in fields if are_switches and fields[name].annotation is bool]
    tried = list(dict.fromkeys(values))[:_MOST_VALUES]
    fitting = [
        name for name in dict.fromkeys(names) if name in roles or len(_read_as(sheet, name, tried)) == len(tried)
    ]
    return [name for name in fitting if name not in table.columns or name == "results"]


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
        if name == "variant" or _read_as(sheet, name, values):
            return _Doubt(f"looks like the setting `{name}`", name)
        return _Doubt(
            f"looks like the setting `{name}`, but has other values", readings=_readings(sheet, header, values)
        )
    is_index = _is_play_id(header) or (header.startswith("column ") and len(set(values)) == len(values) > 2)
    is_aside = is_remark(header) or is_one_each(header, values) or stems <= _ABOUT_A_PLAYER
    if is_index or (is_aside and not stems & _RULES):
        return None
    if name in _settings(sheet) and _could_be(sheet, name, values):
        return _Doubt(
            f"looks like a second `{name}`. To read it instead, give {sheet.choices.to_replace(header, name)}"
        )
    candidates = [] if name else [*(name for name in missing if stems <= stems_of(name)), *main]
    counts = {tally(row.cells.get(header, "0")) for row in table.rows}
    is_ticked = counts == {1} and "1" not in values
    if (are_small_counts(values) and (len(counts) > 1 or is_ticked)) or any(
        _could_be(sheet, name, values) for name in candidates
    ):
        return _Doubt("has values that could change the answer", readings=_readings(sheet, header, values))
    unusual = {fold(text) for text in values if not means_nothing(text) and switch(text) is not False} - _USUAL_RULES
    if (stems & _RULES and unusual) or ("version" in stems and len(unusual) > 1):
        name = "variant" if "variant" in sheet.known else None
        return _Doubt("may name rules that the experiment does not have", name, "If it names the experiment's variants")
    return None


def check_columns(sheet: Sheet) -> list[str]:
    """The columns that are passed over. If some could change the answer, one refusal names them all."""
    table, findings = sheet.table, []
    passed = [name for name in table.columns if name not in sheet.known | table.mapped | sheet.settled]
    for header in (name for name in passed if not ("deal" in passed and name in _GAME_KEYS)):
        checks = (
            _other_games,
            _void_games,
            _tally,
            _repeated_play,
            _row_for_each_player,
            _results,
            _causes,
            _logged_number,
            _setting,
        )
        if doubt := next(filter(None, (check(sheet, header, table.values(header)) for check in checks)), None):
            read = f" {doubt.advice}, give {sheet.choices.to_map(header, doubt.name)}." if doubt.name else ""
            for name in doubt.readings:
                meaning = f"holds {ROLES[name]}" if name in ROLES else f"is `{name}`"
                meaning += ", as yes or no for the whole row" * (name in RESULT_COLUMNS)
                read += f" If it {meaning}, give {sheet.choices.to_map(header, name)}."
            ignore = f"To pass the column over, give {sheet.choices.to_map(header)}."
            findings.append(f"column {quoted(header)} {doubt.finding}.{read} {ignore}")
    if findings:
        raise table.error("\nAlso, ".join(findings))
    return passed
