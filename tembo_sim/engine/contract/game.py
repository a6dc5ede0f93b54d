"""The Game contract: all that the rest of the package knows of a game."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

from tembo_sim.engine.contract.base_game import BaseGame
from tembo_sim.engine.contract.course import Course
from tembo_sim.engine.contract.direct_editing import DirectEditor
from tembo_sim.engine.contract.drawing import Drawing
from tembo_sim.engine.contract.editing import Editor
from tembo_sim.engine.contract.insight import Insight
from tembo_sim.engine.contract.learned_policy import Learned, LearnedTrainer
from tembo_sim.engine.contract.lookahead_policy import Lookahead
from tembo_sim.engine.contract.maps import MapMaker
from tembo_sim.engine.contract.notation import Notation
from tembo_sim.engine.contract.policy import BuiltinPolicy, RandomPolicy, is_versioned, named_version
from tembo_sim.engine.contract.search_policy import TreeSearch
from tembo_sim.engine.contract.training import Trainer
from tembo_sim.engine.contract.views import Views
from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.engine.core.rules import Rules


class Game(BaseGame):
    """Subclass it, give the class attributes and `tables`, and override the parts that the game can do better.

    The columns include `outcome` (text, an index into `outcomes`) and `turns`. A co-operative game adds `won`, and
    lists the winning outcome first; a competitive one adds `win_share` by seat.
    """

    default_policy: ClassVar[str] = "learned"
    ladder: ClassVar[tuple[Any, ...]] = ("random",)  # weakest first, each as an experiment file would write it
    kinds_of_table: ClassVar[tuple[str, ...]] = ()  # policies that are *assumed* to play as people do, weakest first
    has_decisions: ClassVar[bool] = True
    running_score: ClassVar[bool] = False  # `write_row` works on an unfinished game, and `score` is then the standing
    rollout_policy: ClassVar[str] = "random"  # the quick built-in policy that generic search plays games out with
    notation: ClassVar[Notation] = Notation()
    drawing: ClassVar[Drawing] = Drawing()
    views: ClassVar[Views] = Views()
    insight: ClassVar[Insight] = Insight()
    editor: ClassVar[Editor] = Editor()
    direct_editor: ClassVar[DirectEditor | None] = None
    map_maker: ClassVar[MapMaker | None] = None
    _has_own_learner: ClassVar[bool] = False  # it has a `trainer` of its own in place of `learned`
    _course: Course | None = None
    _stored_versions: Mapping[str, int] | None = None
    _written_as: ClassVar[type | None] = None  # the SimpleGame that it was made from

    def __init_subclass__(cls) -> None:
        if cls.default_policy == "learned" and not cls.has_decisions:
            cls.default_policy = "random"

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
        if not self._has_own_learner:
            policies.setdefault("learned", Learned())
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

    def with_course(self, course: Course) -> Self:
        """The game as an experiment plays it, in which one `learned` bot serves every cell."""
        if "learned" not in self.policies:
            return self
        game = copy.copy(self)
        vars(game)["_course"] = course
        return game

    @property
    def trainer(self) -> Trainer | None:
        return LearnedTrainer(self) if "learned" in self.policies else None


def as_game(found: Any) -> Game | None:
    """The game that a Game, its class or a SimpleGame's class stands for."""
    if isinstance(found, type) and hasattr(found, "_as_game"):
        return found._as_game()
    found = found() if isinstance(found, type) and issubclass(found, Game) else found
    if not isinstance(found, Game):
        return None
    rules = getattr(found, "rules", None)
    if isinstance(rules, Rules) and (current := rules.with_current_globals()) is not rules:
        found = copy.copy(found)
        vars(found)["rules"] = current
    return found
