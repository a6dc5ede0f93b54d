"""Refuse a log if a column that is not read could change the answer. Only the user says what such a column means.

A column is in doubt if its header names a part of the game, if it holds results, if it may join several rows into one
game, or if it holds counts, marks or a setting's values. The refusal offers each reading that its values fit.
"""

import re
from itertools import pairwise

from tembo_sim.analysis.calibration.playtests.remarks import stated_settings
from tembo_sim.analysis.calibration.playtests.results import RESULT_COLUMNS, ending_in_words
from tembo_sim.analysis.calibration.playtests.rows import ROLES, Sheet, names_game, names_in
from tembo_sim.analysis.calibration.playtests.setups import main_settings, read_logged
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.spelling import fold
from tembo_sim.experiment.reading.headers import is_one_each, is_quantity, is_remark, resembled, stems_of, words_of
from tembo_sim.experiment.reading.marks import are_small_counts, switch, tally
from tembo_sim.experiment.reading.nodes import quoted

_IDS = {"play", "game", "match", "session", "playtest", "test", "id", "playid", "gameid", "uuid", "timestamp"}
_IDS |= {"no", "nr", "num", "number", "index", "row"}
_PEOPLE = {"who", "people", "player", "tester", "playtester", "participant", "name", "username", "team", "group"}
_OF_A_PLAYER = {"seat", "position", "startposition", "new", "winner", "rank", "userid", "team"}
_OF_THE_GAME = {"variant", "expansion", "module", "mode", "difficulty", "rule", "handicap", "scenario", "map", "level"}
_OF_THE_GAME |= {"mission", "cause", "reason", "wins", "losses", "won", "lost", "exclude", "void"}
_VOID_IF_NO = {"finished", "complete", "completed", "valid", "include", "count"}
_USUAL = {"base", "standard", "normal", "default", "none", "_", "0", "no", "false"}
_KEYS = ("cell", "deal", "play", "seed")  # as in a table of simulated games
_MOST_VALUES = 50  # of a column, tried as a setting


def _named(sheet: Sheet, header: str) -> str | None:
    """The setting or logged result that the header holds or misspells."""
    names = [*sheet.game.settings_model.model_fields, *sheet.game.logged, "variant"]
    return resembled(header, [name for name in names if name in sheet.known])


def _settings_that_fit(sheet: Sheet, header: str, values: list[str]) -> list[str]:
    """The settings that could have these values. Only the main ones, and those that the header hints at, are tried."""
    fields, components = sheet.game.settings_model.model_fields, sheet.experiment.cells[0].setup.components
    tried = list(dict.fromkeys(values))[:_MOST_VALUES]

    def fits(name: str, text: str) -> bool:
        try:
            read_logged(sheet.game, name, text, components)
        except InputError:
            return False
        return True

    hinted = [name for name in fields if stems_of(header) <= stems_of(name) or name == _named(sheet, header)]
    free = [name for name in dict.fromkeys([*main_settings(sheet.game), *hinted]) if not sheet.gives(name)]
    return [name for name in free if 2 * sum(fits(name, text) for text in tried) > len(tried)]


def _names_a_part(sheet: Sheet, header: str, values: list[str]) -> bool:
    game, words, distinct = sheet.game, {*words_of(header), *stems_of(header)}, set(map(fold, values))
    if len(distinct) == 1 and names_game(game, values[0]):
        return False
    is_for_games = words & {"game", "boardgame"} and not is_remark(re.sub("(?i)name|title", "", header))
    if is_for_games or fold(game.title) in {fold(text.split(":")[0]) for text in values}:
        return not all(re.fullmatch(r"(?i)(game|g)?\W*\d+", text) for text in values)
    if (name := _named(sheet, header)) and not sheet.gives(name):
        return True
    return bool(words & _OF_THE_GAME and distinct - _USUAL) or ("version" in words and len(distinct) > 1)


def _holds_results(sheet: Sheet, header: str, values: list[str]) -> bool:
    """Whether a column has results that its rows do not already give. One of a series, such as `Day 2`, does."""
    is_series = any(map(str.isdigit, header)) or "results" in sheet.table.mapped
    if "won" in sheet.known:
        for row in sheet.table.rows:
            ending = ending_in_words(sheet.game, row.cells.get(header, ""))
            if ending is not None and ending.won is not None:
                own = sheet.ending(row)
                if is_series or own is None or own.won != ending.won or ending.outcome not in (None, own.outcome):
                    return True
    return False


def _joins_rows(sheet: Sheet, header: str, values: list[str]) -> bool:
    """Whether a column shows that several rows are one game.

    It may repeat an id, or name different people in neighbouring rows that have the same date, set-up and result.
    """
    table, dates = sheet.table, [name for name in sheet.table.columns if "date" in words_of(name)]
    if "play" in table.mapped or names_game(sheet.game, values[0]):
        return False
    if set(words_of(header)) <= _IDS:
        return len(set(values)) < len(values) and (fold(header) != "timestamp" or ":" in values[0])
    return bool(dates and set() < stems_of(header) - {"your"} <= _PEOPLE) and any(
        all(first.cells.get(name) == second.cells.get(name) for name in (*dates, *sheet.known))
        and first.cells.get(header) != second.cells.get(header)
        for first, second in pairwise(table.rows)
    )


def _holds_amounts(sheet: Sheet, header: str, values: list[str]) -> bool:
    """Counts, marks, a setting's values or several people's names, unless the header shows them to be an aside."""
    if stems_of(header) & _PEOPLE and not sheet.gives("players") and max(map(len, map(names_in, values))) > 1:
        return not any(map(str.isdigit, "".join(values)))
    is_index = set(words_of(header)) <= _IDS or (header.startswith("column ") and len(set(values)) == len(values) > 2)
    is_aside = is_index or is_remark(header) or stems_of(header) <= _OF_A_PLAYER
    is_none = set(map(tally, values)) == {0} and not stems_of(header) & _VOID_IF_NO
    if is_aside or is_none or is_one_each(header, values):
        return is_quantity(header, values)
    return is_quantity(header, values) or are_small_counts(values) or bool(_settings_that_fit(sheet, header, values))


_DOUBTS = {
    _names_a_part: "its header or its values name a part of the game",
    _holds_results: "it holds results",
    _joins_rows: "it suggests that several rows are one game",
    _holds_amounts: "it holds counts, marks or what could be a setting",
}


def _readings(sheet: Sheet, header: str, values: list[str]) -> list[str]:
    """What the header names, or else all that the values fit. Nothing that another column gives is offered."""
    stems, is_team, counts = stems_of(header), "won" in sheet.known, set(map(tally, values))
    named, settings = _named(sheet, header), _settings_that_fit(sheet, header, values)
    if named and named in (*settings, *sheet.game.logged, "variant") and not sheet.gives(named):
        return [named]
    lacks_result = is_team and not any(map(sheet.table.values, RESULT_COLUMNS))
    are_results = any(ending_in_words(sheet.game, text) for text in values) or bool(stems & {"cause", "reason"})
    are_switches = lacks_result and None not in map(switch, values)
    fits = {
        "count": not counts <= {0, 1} and (None not in counts or is_quantity(header, values)),
        **dict.fromkeys(("won", "lost"), are_switches),
        **dict.fromkeys(("wins", "losses"), lacks_result and None not in counts),
        "outcome" if sheet.gives("result") else "result": is_team and are_results,
        "results": is_team and (are_results or are_switches) and any(map(str.isdigit, header)),
        "settings": counts <= {0, 1} and bool(stated_settings(sheet, header, is_note=True)),
        "game": not are_results and ("game" in stems or any(names_game(sheet.game, text) for text in values)),
        "play": len(set(values)) < len(values) and set(words_of(header)) <= _IDS,
        "names": None in counts and bool(stems & _PEOPLE),
        "variant": "variant" in sheet.known and bool(stems & _OF_THE_GAME),
    }
    return [*settings, *(name for name in fits if fits[name] and (name in ROLES or not sheet.gives(name)))]


def _advice(sheet: Sheet, header: str, values: list[str]) -> str:
    to_map, ways = sheet.choices.to_map, []
    for name in _readings(sheet, header, values):
        meaning = ROLES.get(name, "the result of the whole row" if name in RESULT_COLUMNS else f"`{name}`")
        ways.append(f"If it holds {meaning}, give {to_map(header, name)}.")
    if (twin := _named(sheet, header)) and twin in sheet.table.columns and not is_remark(header):
        ways.append(f"To read it in place of `{twin}`, give {sheet.choices.to_replace(header, twin)}.")
    if _joins_rows(sheet, header, values):
        dates = (name for name in sheet.table.columns if "date" in words_of(name))
        ways += [f"If each {date} is one game, give {to_map(date, 'play')}." for date in dates]
    return " ".join([*ways, f"To pass it over, give {to_map(header)}, and skip any rows that it rules out."])


def check_columns(sheet: Sheet) -> list[str]:
    """The columns that are passed over. If some could change the answer, one refusal names them all."""
    table, findings = sheet.table, []
    passed = [name for name in table.columns if name not in sheet.known | table.mapped | sheet.settled]
    for header in (name for name in passed if not ("deal" in passed and name in _KEYS)):
        values = table.values(header)
        if why := next((why for holds, why in _DOUBTS.items() if holds(sheet, header, values)), None):
            findings.append(f"column {quoted(header)} is not read, but {why}. {_advice(sheet, header, values)}")
    if findings:
        raise table.error("\nAlso, ".join(findings))
    return passed
