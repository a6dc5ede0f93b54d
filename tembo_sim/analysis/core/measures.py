"""What is averaged over games: a column, an outcome, a detail of a loss, or conditions such as `lost and turns<10`."""

import re
from dataclasses import dataclass, field, replace

import polars as pl

from tembo_sim.analysis.core.selection import CannotAnswer, is_mixed
from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.columns import Column
from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.reading import read_number
from tembo_sim.experiment.results.filters import COMPARISONS
from tembo_sim.experiment.results.summary import is_scored

PACED = "pacing:"  # begins the name of each column that `paced_games` adds to the rows
_CONDITION = re.compile(r"(\w+)\s*(<=|>=|!=|==|=|<|>)\s*(.+)")


@dataclass(frozen=True)
class Measure:
    name: str
    value: pl.Expr  # a float for each game; null leaves the game out
    share: bool
    sign: int = field(default=1, kw_only=True)  # -1 for what the seats play to keep low
    modelled: bool = field(default=False, kw_only=True)  # of pacing: only its mean over a cell's games has a meaning

    def labelled(self, table: pl.DataFrame) -> pl.DataFrame:
        """The table with the columns that say what its numbers are."""
        return table.with_columns(measure=pl.lit(self.name), share=pl.lit(self.share))

    def never_measured(self) -> CannotAnswer:
        if self.name.startswith("win_share"):
            return CannotAnswer("no game had a winner, so there are no shares of wins. `summary` shows how they ended.")
        return CannotAnswer(f"no game has a value for {self.name}.")


def win_name(experiment: Experiment) -> str:
    """`won`; in a competitive game, the first policy's share of wins, or seat 0's if all play alike."""
    return "won" if experiment.game.cooperative else _first_seats(experiment, "win_share")


def goal_name(experiment: Experiment) -> str:
    """The measure of what the seats play for: a score if they have one, and else the win."""
    if score := experiment.seat_score:
        return _first_seats(experiment, score.name)
    return score.name if (score := experiment.team_score) else win_name(experiment)


def _first_seats(experiment: Experiment, stem: str) -> str:
    return stem if any(map(is_mixed, experiment.cells)) else f"{stem}_0"


def read_measure(experiment: Experiment, text: str | None = None) -> Measure:
    """The measure that a text names, or by default what the seats play for.

    A column by seat, such as `score`, is read at the first policy's seat.
    """
    text = goal_name(experiment) if text is None else text
    terms = [_term(experiment, term.strip("() ")) for term in re.split(r"(?i)\s+and\s+|&", text)]
    if len(terms) == 1:
        goal = experiment.goal
        is_goal = terms[0].name in (goal.name, *seat_columns(experiment, goal.name))
        return replace(terms[0], sign=goal.sign) if is_goal else terms[0]
    for term in map(of_each_game, terms):
        if not term.share:
            raise InputError(
                f"'{term.name}' is a number, so 'and' cannot join it. Compare it, as in \"{term.name}<10\"."
            )
    name = " and ".join(term.name for term in terms)
    return Measure(name, pl.all_horizontal(term.value > 0 for term in terms).cast(pl.Float64), share=True)


def of_each_game(measure: Measure) -> Measure:
    """For a question that tells one game from another."""
    if measure.modelled:
        raise CannotAnswer(
            f"{measure.name} is a figure for a whole cell, so single games cannot be told apart by it. Give it as the "
            f'--measure of `compare` or `tune`, or as a limit, as in --limit "{measure.name}>=60%".'
        )
    return measure


def pacing_measures(experiment: Experiment, with_close: bool) -> dict[str, Measure]:
    """`close` comes from the game's own code."""
    game, seats = experiment.game, max(cell.setup.settings.players for cell in experiment.cells)
    names = ["decided", *["decided_wins", "decided_losses"] * game.cooperative, "comebacks", "collapses"]
    names += ["lead_changes"] * (not game.cooperative) + ["real_choices", *(f"real_choices_{n}" for n in range(seats))]
    found = {name: Measure(name, pl.col(PACED + name), name != "lead_changes", modelled=True) for name in names}
    if with_close and (narrow := game.insight.narrow_ending(game.columns)):
        found["close"] = Measure("close", pl.when(is_scored(game)).then(narrow.value).cast(pl.Float64), share=True)
    return found


def columns_of(experiment: Experiment) -> dict[str, Column]:
    counts = {rule.column: Column(rule.column, rule.sentence) for rule in experiment.added_rules}
    return {name: column for column in experiment.game.columns for name in column.names} | counts


def _times_fired(column: str) -> pl.Expr:
    """How often a rule fired in each game, or null if the run does not have its column."""
    return pl.coalesce(pl.selectors.by_name(column, require_all=False), pl.when(False).then("deal"))


def _check_one_rule(experiment: Experiment, column: str) -> None:
    rules = [rule for rule in experiment.added_rules if rule.column == column]
    if len(rules) > 1 and any(rule.is_unnamed for rule in rules):
        raise CannotAnswer(
            f"{column} counts different rules in different cells, such as "
            f'"{rules[0].sentence}" and "{rules[1].sentence}" '
            "Give each rule a `name`: the same one if they should be compared, and otherwise different ones."
        )


def seat_columns(experiment: Experiment, stem: str) -> list[str]:
    """The columns `stem_0`, `stem_1`, ..., up to the most seats that any cell has."""
    seats = max(cell.setup.settings.players for cell in experiment.cells)
    columns = columns_of(experiment)
    return [name for seat in range(seats) if (name := f"{stem}_{seat}") in columns]


def seat_mean(experiment: Experiment, stem: str) -> pl.Expr:
    """What every seat would have of a column in this game, if they were even."""
    return pl.mean_horizontal(seat_columns(experiment, stem))


def _of_first_policy(experiment: Experiment, stem: str) -> pl.Expr:
    shares = seat_columns(experiment, stem)
    mixed = [number for number, cell in enumerate(experiment.cells) if is_mixed(cell)]
    seat = pl.col("play") % pl.col("players")
    rotated = pl.coalesce(pl.when(seat == index).then(name) for index, name in enumerate(shares))
    return pl.when(pl.col("cell").is_in(mixed)).then(rotated).otherwise(pl.mean_horizontal(shares))


def _named(experiment: Experiment, with_details: bool = False) -> dict[str, Measure]:
    game = experiment.game
    values = {outcome.name: (pl.col("outcome") == outcome.name, True) for outcome in game.outcomes}
    for name, column in columns_of(experiment).items():
        if column.name == "win_share":
            values[name] = pl.when(is_scored(game)).then(name), True
        elif column.type != "text":
            values[name] = pl.col(name), column.type == "bool"
    for column in (column for column in game.columns if column.type != "text" and not column.first):
        if seat_columns(experiment, column.name) and column.count:
            values[column.name] = _of_first_policy(experiment, column.name), False
    values |= {rule.column: (_times_fired(rule.column), False) for rule in experiment.added_rules}
    if game.cooperative:
        lost = ~pl.col("won")
        values["lost"] = lost, True
        if with_details:
            for name, detail in game.insight.loss_details().items():
                value = lost & detail.value.fill_null(False) if detail.share else pl.when(lost).then(detail.value)
                values.setdefault(name, (value, detail.share))
    else:
        values["win_share"] = pl.when(is_scored(game)).then(_of_first_policy(experiment, "win_share")), True
    own = {name: Measure(name, value.cast(pl.Float64), share) for name, (value, share) in values.items()}
    return pacing_measures(experiment, with_details) | own


def _term(experiment: Experiment, text: str) -> Measure:
    named, columns = _named(experiment), columns_of(experiment)
    condition = _CONDITION.fullmatch(text)
    name = condition[1] if condition else text
    if not spelling.match(name, {*named, *columns}):  # only then, since a stored game's details are code
        named = _named(experiment, with_details=True)
    name = spelling.match(name, {*named, *columns}) or name
    if name not in named and name not in columns:
        raise InputError(f"{experiment.game.name} has no column '{name}'. {suggest(name, [*named, *columns])}")
    _check_one_rule(experiment, name)
    if name not in named:
        return _text_condition(experiment, name, condition)
    if condition is None:
        return named[name]
    value = of_each_game(named[name]).value
    try:
        threshold = float(spelling.switch(condition[3]))
    except ValueError:
        threshold = read_number(condition[3].strip(), f"what {name} is compared with")
    return Measure(text, COMPARISONS[condition[2]](value, threshold).cast(pl.Float64), share=True)


def _text_condition(experiment: Experiment, name: str, condition: re.Match[str] | None) -> Measure:
    column = columns_of(experiment)[name].name
    setups = (cell.setup for cell in experiment.cells)
    labels = {spelling.fold(label): label for setup in setups for label in experiment.game.labels(setup)[column]}
    if condition is None or condition[2] not in ("=", "==", "!="):
        raise InputError(f"'{name}' is text, so it has no mean. Name one value, as in {name}={next(iter(labels))}.")
    word = spelling.fold(condition[3])
    if word not in labels:
        raise InputError(f"'{name}' is never '{condition[3]}'. {suggest(word, labels.values())}")
    holds = COMPARISONS[condition[2]](pl.col(name), labels[word])
    return Measure(condition[0], holds.cast(pl.Float64), share=True)
