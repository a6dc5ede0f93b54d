"""The part of the Game contract that says what the rules are. `game.py` adds the parts that work on a Match."""

import copy
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from tembo_sim.engine.core.columns import Column
from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.engine.core.rules import Rules
from tembo_sim.engine.core.settings import Model, Settings, Setup

AnyGame = Any  # a whole Game, in the modules that `Game` itself is built from


@dataclass(frozen=True)
class Outcome:
    """A value of the `outcome` column. A game that is not `scored` has no winner and is left out of win shares."""

    name: str
    meaning: str
    scored: bool = True


@dataclass(frozen=True)
class AddedRule:
    """A rule that a set-up's components add to the game. Rows count how often it fires, in `column`."""

    column: str  # begins with `fired_`
    name: str
    sentence: str
    is_unnamed: bool = False  # its name is only its place in a list, which another set-up may give to another rule


class BaseGame:
    """A game without its policies, notation, drawing and other optional parts."""

    name: ClassVar[str]
    title: ClassVar[str]
    rules_version: ClassVar[int] = 1  # rises when a change to the rules would alter a game's result
    cooperative: ClassVar[bool] = False
    settings_model: ClassVar[type[Settings]]
    components_model: ClassVar[type[Model] | None] = None
    always_recorded: ClassVar[tuple[str, ...]] = ()  # settings that are columns even when not swept, beside `players`
    logged: ClassVar[tuple[str, ...]] = ("turns",)  # the result columns that the playtest workbook asks for
    outcomes: ClassVar[tuple[Outcome, ...]]
    columns: ClassVar[tuple[Column, ...]]
    rules: ClassVar[Rules]
    restrictions: ClassVar[Mapping[str, str]] = {}  # what a policy's `never` may name, in the order of the tags' bits
    # The column that `lookahead` and `train` improve unless told otherwise. With neither, they go for the win.
    minimise: ClassVar[str | None] = None
    maximise: ClassVar[str | None] = None

    def tables(self, setup: Setup) -> np.ndarray:
        """An array of one `rules.tables_dtype` record: every component and rule number that the kernels read."""
        raise NotImplementedError

    def default_components(self) -> Any:
        return None

    def check(self, setup: Setup) -> None:
        """Raise SetupError if settings and components, each valid alone, cannot be played together."""

    def _check_rules(self, match: Any) -> None:
        """Called before a match deals its first game. Raise InputError if the compiled rules cannot be trusted."""

    def _tables_content(self, match: Any) -> bytes:
        """All that a match's rules read, in bytes that are the same in every process."""
        return bytes(match.tables.tobytes())

    def cautions(self, setup: Setup) -> list[str]:
        """A sentence for each thing in a playable set-up that its designer may not have meant."""
        return []

    def setup(self, components: Any = None, **settings: Any) -> Setup:
        setup = Setup(self.settings_model.model_validate(settings), components or self.default_components())
        self.check(setup)
        return setup

    def labels(self, setup: Setup) -> Mapping[str, Sequence[str]]:
        """The values of each text column."""
        return {"outcome": [outcome.name for outcome in self.outcomes]}

    def added_rules(self, setup: Setup) -> Sequence[AddedRule]:
        """In the order of the row's `fired` array (see `row_dtype`)."""
        return ()

    def has_idle_moves(self, setup: Setup) -> bool:
        """Whether the rules may tag a move as IDLE. The package's own policies play as if such moves were not there.

        Otherwise an added move that does nothing would shift their random numbers, and give each lapse a second try.
        """
        return False

    def added_outcomes(self, setup: Setup) -> Sequence[Outcome]:
        """Endings that only some set-ups have, numbered on from `outcomes`: the same ones for each that has any."""
        return ()

    def fitted_to(self, setups: Iterable[Setup]) -> Self:
        """The game with these set-ups' added outcomes among its `outcomes`."""
        added = [each for each in next(filter(None, map(self.added_outcomes, setups)), ()) if each not in self.outcomes]
        if not added:
            return self
        game = copy.copy(self)
        vars(game)["outcomes"] = (*self.outcomes, *added)
        return game

    def assumptions(self, setup: Setup) -> list[str]:
        """A phrase for each thing in this set-up that the published rules do not give and the user has not set."""
        model, values = self.settings_model, setup.settings.resolved()
        return [
            f"{name} = {json.dumps(values[name])} ({model.model_fields[name].description})"
            for name in model.assumed_names()
            if name not in setup.settings.model_fields_set
        ]

    def restriction_mask(self, never: Iterable[str]) -> int:
        names = list(self.restrictions)
        for name in never:
            if name not in names:
                raise InputError(f"{self.name} has no restriction '{name}'. {suggest(name, names)}")
        return sum(1 << names.index(name) for name in set(never))
