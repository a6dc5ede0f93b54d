"""The Game contract: all that the rest of the package knows of a game."""

import copy
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from tembo_sim.engine.contract.direct_editing import DirectEditor
from tembo_sim.engine.contract.drawing import Drawing
from tembo_sim.engine.contract.editing import Editor
from tembo_sim.engine.contract.insight import Insight
from tembo_sim.engine.contract.lookahead_policy import Lookahead
from tembo_sim.engine.contract.maps import MapMaker
from tembo_sim.engine.contract.notation import Notation
from tembo_sim.engine.contract.policy import BuiltinPolicy, RandomPolicy, is_versioned, named_version
from tembo_sim.engine.contract.search_policy import TreeSearch
from tembo_sim.engine.contract.training import Trainer
from tembo_sim.engine.contract.views import Views
from tembo_sim.engine.core.columns import Column
from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.engine.core.rules import Rules
from tembo_sim.engine.core.settings import Model, Settings, Setup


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


class Game:
    """Subclass it, give the class attributes and `tables`, and override the parts that the game can do better.

    The columns include `outcome` (text, an index into `outcomes`) and `turns`. A co-operative game adds `won`, and
    lists the winning outcome first; a competitive one adds `win_share` by seat.
    """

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
    default_policy: ClassVar[str] = "random"
    ladder: ClassVar[tuple[Any, ...]] = ("random",)  # weakest first, each as an experiment file would write it
    kinds_of_table: ClassVar[tuple[str, ...]] = ()  # policies that are *assumed* to play as people do, weakest first
    has_decisions: ClassVar[bool] = True
    running_score: ClassVar[bool] = False  # `write_row` works on an unfinished game, and `score` is then the standing
    rollout_policy: ClassVar[str] = "random"  # the quick built-in policy that generic search plays games out with
    # The column that `lookahead` and `train` improve unless told otherwise. With neither, they go for the win.
    minimise: ClassVar[str | None] = None
    maximise: ClassVar[str | None] = None
    notation: ClassVar[Notation] = Notation()
    drawing: ClassVar[Drawing] = Drawing()
    views: ClassVar[Views] = Views()
    insight: ClassVar[Insight] = Insight()
    editor: ClassVar[Editor] = Editor()
    direct_editor: ClassVar[DirectEditor | None] = None
    map_maker: ClassVar[MapMaker | None] = None
    _stored_versions: Mapping[str, int] | None = None
    _written_as: ClassVar[type | None] = None  # the SimpleGame that it was made from

    def tables(self, setup: Setup) -> np.ndarray:
        """An array of one `rules.tables_dtype` record: every component and rule number that the kernels read."""
        raise NotImplementedError

    def default_components(self) -> Any:
        return None

    def check(self, setup: Setup) -> None:
        """Raise SetupError if settings and components, each valid alone, cannot be played together."""

    def _check_rules(self, match: Any) -> None:
        """Called before a match deals its first game. Raise InputError if the compiled rules cannot be trusted."""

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

    def own_policies(self) -> Mapping[str, BuiltinPolicy]:
        """The policies written for this game, by name, each in its newest version."""
        return {}

    def earlier_policies(self) -> Mapping[str, Sequence[BuiltinPolicy]]:
        """The released versions that newer ones have replaced, by name, from version 1 on."""
        return {}

    @property
    def policies(self) -> Mapping[str, BuiltinPolicy]:
        if not self.has_decisions:
            return {"random": RandomPolicy(), **self.own_policies()}
        policies = {"random": RandomPolicy(), "ismcts": TreeSearch(), **self.own_policies()}
        return policies | {"lookahead": policies.get("lookahead", Lookahead())}  # last, since it builds on the others

    def policy(self, name: str, version: int | None = None) -> BuiltinPolicy:
        policies = self.policies
        if name not in policies:
            raise InputError(f"{self.name} has no policy '{name}'. {suggest(name, policies)}")
        released = dict(enumerate([*self.earlier_policies().get(name, ()), policies[name]], 1))
        version = self.default_version(name) if version is None else version
        if version not in released:
            raise InputError(
                f"policy {name} has no version {version} in this tembo-sim, only {', '.join(map(str, released))}. "
                "For a later version, upgrade tembo-sim."
            )
        return released[version]

    def default_version(self, name: str) -> int:
        """The version of a policy that plays where none is named."""
        if self._stored_versions is not None:
            return self._stored_versions.get(name, 1)
        return len(self.earlier_policies().get(name, ())) + 1

    def policy_version(self, name: str, parameters: Mapping[str, Any], files: Mapping[str, bytes]) -> int | None:
        """The version that plays with these parameters and files. None for a policy that has no versions."""
        newest = self.policies.get(name)
        if newest is None or not is_versioned(newest):
            return None
        named = named_version(parameters)
        return (newest.version_of_files(files) or self.default_version(name)) if named is None else named

    def with_policy_versions(self, versions: Mapping[str, int]) -> Self:
        """The game as a stored run plays it: with these default versions, and 1 for any policy that is not listed."""
        game = copy.copy(self)
        vars(game)["_stored_versions"] = versions
        return game

    def restriction_mask(self, never: Iterable[str]) -> int:
        names = list(self.restrictions)
        for name in never:
            if name not in names:
                raise InputError(f"{self.name} has no restriction '{name}'. {suggest(name, names)}")
        return sum(1 << names.index(name) for name in set(never))

    @property
    def trainer(self) -> Trainer | None:
        return None


def as_game(found: Any) -> Game | None:
    """The game that a Game, its class or a SimpleGame's class stands for."""
    if isinstance(found, type) and hasattr(found, "_as_game"):
        return found._as_game()
    found = found() if isinstance(found, type) and issubclass(found, Game) else found
    return found if isinstance(found, Game) else None
