"""What a bot plays for: the win, or a result column that it makes as low or as high as it can."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tembo_sim.engine.contract.base_game import BaseGame
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.columns import NULL
from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.engine.core.settings import bounds
from tembo_sim.engine.search.rollouts import GOAL


@dataclass(frozen=True)
class Goal:
    """`name` is an outcome or a column. Of a column by seat, each seat plays for its own."""

    name: str
    sign: int  # 1 to maximise, -1 to minimise

    @classmethod
    def win(cls, game: BaseGame) -> "Goal":
        return cls("won" if game.cooperative else "win_share", 1)

    @property
    def is_win(self) -> bool:
        return self.name in ("won", "win_share") and self.sign > 0

    def record(self, game: BaseGame) -> np.ndarray:
        """This goal as an array of one GOAL record, for the rollouts."""
        return np.zeros(1, GOAL) if self.is_win else self.record_for_rows(game)

    def record_for_rows(self, game: BaseGame) -> np.ndarray:
        """One that reads even a win from the game's row."""
        column = next((each for each in game.columns if each.name == self.name and each.type != "text"), None)
        field, offset, *_ = game.rules.row_dtype.fields[column.name if column else "outcome"]  # type: ignore[index]
        outcome = -1 if column else [outcome.name for outcome in game.outcomes].index(self.name)
        stride = field.base.itemsize if field.shape else 0
        return np.array([(self.sign, offset, stride, field.base.kind == "f", outcome)], GOAL)


def is_team_score(game: BaseGame, goal: Goal) -> bool:
    """Whether it is one number by which a team's play is told apart, beside winning."""
    numbers = [column.name for column in game.columns if column.type in ("int", "float") and not column.count]
    return game.cooperative and goal.name in numbers


def is_seat_score(game: BaseGame, goal: Goal) -> bool:
    """Whether it is a number that each rival seat has of its own, other than its share of the win."""
    numbers = [column.name for column in game.columns if column.type in ("int", "float") and column.count]
    return not game.cooperative and goal.name in numbers and goal.name != "win_share"


@dataclass(frozen=True)
class Target:
    """A score to reach, which stands in for a win where wins are too rare to tell moves apart."""

    goal: Goal
    score: float

    def is_met(self, scores: Any) -> Any:
        return (scores != NULL) & (self.goal.sign * scores >= self.goal.sign * self.score)

    def __str__(self) -> str:
        return f"{self.goal.name}{'>=' if self.goal.sign > 0 else '<='}{self.score:g}"


def goal_of(game: BaseGame, minimise: str | None = None, maximise: str | None = None) -> Goal:
    """The goal that `minimise` or `maximise` names, or the game's own if neither is given. Raises InputError."""
    if minimise is None and maximise is None:
        minimise, maximise = game.minimise, game.maximise
    if minimise is not None and maximise is not None:
        raise InputError("give either minimise or maximise, not both.")
    wanted = minimise if minimise is not None else maximise
    if wanted is None:
        return Goal.win(game)
    # A column to play for has one value, or one for each seat.
    counts = [0, bounds(game.settings_model.model_fields["players"]).get("le")]
    counts += [column.count for column in game.columns if column.name == "win_share"]
    columns = [each.name for each in game.columns if each.type != "text" and each.count in counts and not each.first]
    known = [*columns, *(outcome.name for outcome in game.outcomes)]
    name = spelling.match(str(wanted), known)
    if name is None:
        raise InputError(f"{game.name} has no number or outcome '{wanted}' to play for. {suggest(wanted, known)}")
    return Goal(name, 1 if minimise is None else -1)


def goal_of_policies(game: BaseGame, specs: Iterable[PolicySpec]) -> Goal:
    """The one that every `lookahead` among them names, or else the game's own. This runs no stored code."""
    given = (spec.parameters for spec in specs if spec.name == "lookahead")
    named = {(each.get("minimise"), each.get("maximise")) for each in given}
    try:
        return goal_of(game, *(named.pop() if len(named) == 1 else ()))
    except InputError:  # a stored team game's description does not say which columns go by seat
        return Goal.win(game)
