"""Pick stored games by conditions as people type them: `outcome=won`, `journey=5`, `turns<10`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from operator import eq, ge, gt, le, lt, ne
from typing import Any

import polars as pl

from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.engine.core.spelling import match, switch, tidy, without_name, without_zero_fraction
from tembo_sim.experiment.reading import read_number
from tembo_sim.experiment.storage.row_schema import KEY

COMPARISONS = {"=": eq, "==": eq, "!=": ne, "<=": le, ">=": ge, "<": lt, ">": gt}
_CONDITION = re.compile(r"([^=!<>]+)(!=|<=|>=|==?|<|>)(.*)", re.DOTALL)


def _text_value(games: pl.LazyFrame, column: str, text: str) -> str:
    values = sorted(games.select(pl.col(column).unique()).collect(engine="streaming")[column].drop_nulls())
    found = match(text, values) or match(without_zero_fraction(without_name(text, column)), values)
    if found is None:
        raise InputError(f"no game has {column} '{tidy(text)}'. {suggest(text, values[:30])}")
    return found


def _value(games: pl.LazyFrame, column: str, kind: pl.DataType, text: str) -> Any:
    if kind == pl.String:
        return _text_value(games, column, text)
    if kind != pl.Boolean:
        number = read_number(without_name(text, column), column)
        return int(number) if kind.is_integer() and number.is_integer() and abs(number) < 2**53 else number
    try:
        return switch(text)
    except ValueError as error:
        raise InputError(f"{column} {error}, not '{text}'.") from error


def _meeting(games: pl.LazyFrame, conditions: Iterable[str]) -> pl.LazyFrame:
    """The games that meet every condition. Of several `=` on one column, any will do."""
    schema, chosen = games.collect_schema(), games
    equal: dict[str, list[pl.Expr]] = defaultdict(list)
    for condition in conditions:
        parts = _CONDITION.fullmatch(condition)
        if parts is None or not parts[3].strip():
            raise InputError(f"cannot read the condition '{condition}'. Write it as COLUMN=VALUE, as in outcome=won.")
        name, sign, text = parts.groups()
        column = match(name, schema.names())
        if column is None:
            raise InputError(f"these games have no column '{name.strip()}'. {suggest(name, schema.names())}")
        if sign[0] in "<>" and not schema[column].is_numeric():
            raise InputError(f"{column} is not a number, so it takes = or != and not {sign}.")
        value = _value(games, column, schema[column], text)
        if COMPARISONS[sign] is eq:
            equal[column].append(pl.col(column) == value)
        else:
            chosen = chosen.filter(COMPARISONS[sign](pl.col(column), value))
    return chosen.filter(*map(pl.any_horizontal, equal.values())) if equal else chosen


def first_games(games: pl.LazyFrame, conditions: Iterable[str], limit: int) -> tuple[pl.DataFrame, int]:
    """The keys of the first games that meet the conditions, and how many meet them in all."""
    keys = _meeting(games, conditions).select(KEY)
    found = keys.select(pl.len()).collect(engine="streaming").item()
    return keys.sort(KEY).head(min(limit, found)).collect(engine="streaming"), found
