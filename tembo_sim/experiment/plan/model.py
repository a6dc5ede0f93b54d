"""An experiment once it has been read and checked: a grid of cells, with nothing left to look up."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from tembo_sim.engine.contract.base_game import AddedRule
from tembo_sim.engine.contract.course import Course
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.goal import Goal, goal_of_policies, is_seat_score, is_team_score
from tembo_sim.engine.contract.match import Pin
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games import builtin_game, game_names

AxisValue = bool | int | float | str | None


@dataclass(frozen=True)
class GameSpec:
    """A game as an experiment names it: a built-in name, or `file.py:Name` with that file's content."""

    name: str
    source: bytes | None = field(default=None, repr=False)


def load_game(spec: GameSpec) -> Game:
    if spec.source is not None:
        from tembo_sim.engine.plugins.loader import load_user_game
        from tembo_sim.engine.plugins.user_file import announce_if_stored

        announce_if_stored(spec.name, spec.source)
        return load_user_game(spec.name, spec.source)
    if spec.name not in game_names():
        raise InputError(f"there is no game '{spec.name}'. {suggest(spec.name, game_names())}")
    return builtin_game(spec.name)


@dataclass(frozen=True)
class Cell:
    """One set-up under one line-up.

    `policies` has one policy for all the seats, or one a seat. In a competitive game a mixed line-up is rotated
    through the seats: play `p` puts `policies[i]` in seat `(i + p) % players`.
    `labels` has the cell's value on each of the experiment's axes; a list or mapping is given as text.
    """

    setup: Setup
    policies: tuple[PolicySpec, ...]
    labels: Mapping[str, AxisValue] = field(default_factory=dict)
    pin: Pin | None = None


@dataclass(frozen=True)
class Experiment:
    """Each cell plays deals `0 .. games - 1`, each `plays` times (and once more for every rotation of its line-up).

    `axes` names what varies between cells, in the file's order: swept settings, `policy`, `variant`, and swept policy
    parameters as `policy_<name>`.
    """

    name: str
    game_spec: GameSpec
    game: Game
    cells: tuple[Cell, ...]
    axes: tuple[str, ...] = ()
    games: int = 10_000
    seed: int = 1
    plays: int = 1
    target_error: float | None = None  # a half-width, as a share: 0.005 for "0.5%"
    keep_moves: int | Literal["all"] = 20
    description: str = ""
    document: Mapping[str, Any] = field(default_factory=dict)  # the file's own keys as plain data, paths made absolute
    notices: tuple[str, ...] = ()  # what the reader passed over or guessed, to tell the user
    inputs: tuple[str, ...] = field(default=(), compare=False)  # each file that was read for it, by its full path

    def __post_init__(self) -> None:
        """An experiment that is made from another keeps its course, and so its `learned` bot."""
        game = self.game.fitted_to(cell.setup for cell in self.cells)
        if isinstance(game, Game) and game._course is None:
            game = game.with_course(Course((cell.setup for cell in self.cells), self.seed))
        vars(self)["game"] = game

    def taught(self, setups: Iterable[Setup]) -> "Experiment":
        """With a `learned` bot that is trained on these set-ups too."""
        course = self.game._course
        return self if course is None else replace(self, game=self.game.with_course(course.widened(setups)))

    @property
    def policies(self) -> list[PolicySpec]:
        """Each distinct one."""
        return list({spec.label: spec for cell in self.cells for spec in cell.policies}.values())

    @cached_property
    def goal(self) -> Goal:
        """What its bots play for."""
        return goal_of_policies(self.game, (spec for cell in self.cells for spec in cell.policies))

    @property
    def team_score(self) -> Goal | None:
        return self.goal if is_team_score(self.game, self.goal) else None

    @property
    def seat_score(self) -> Goal | None:
        return self.goal if is_seat_score(self.game, self.goal) else None

    @cached_property
    def added_rules(self) -> dict[AddedRule, list[int]]:
        """Each added rule, with the numbers of the cells that have it. Rules of one name share a column."""
        found: dict[AddedRule, list[int]] = {}
        for number, cell in enumerate(self.cells):
            for rule in self.game.added_rules(cell.setup):
                found.setdefault(rule, []).append(number)
        return found
