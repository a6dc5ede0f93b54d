"""Tell what kind of policy a user has brought, and give it the interface of a built-in one."""

import copy
import inspect
import json
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache, partial
from types import ModuleType
from typing import Any

from numba.extending import is_jitted
from pydantic import Field, create_model

from tembo_sim.engine.batch.loops import ask_python
from tembo_sim.engine.batch.observer import Observer
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import (
    BuiltinPolicy,
    CompiledPolicy,
    PolicyParameters,
    PolicySpec,
    any_game_choose_entry,
    short_hash,
)
from tembo_sim.engine.core.errors import CompileError, PolicyError
from tembo_sim.engine.jit.current import fields_written
from tembo_sim.engine.jit.digest import object_digest
from tembo_sim.engine.plugins.chance import generators_of
from tembo_sim.engine.plugins.compiled import CompiledFunction, build_compiled, compiled_policy
from tembo_sim.engine.plugins.loader import file_digest, policy_module
from tembo_sim.engine.plugins.python import Chooser, PlainChooser, VectorChooser
from tembo_sim.engine.plugins.user_file import announce_if_stored

ASKED = CompiledPolicy(any_game_choose_entry(ask_python))  # stands in the compiled loop for a seat that Python plays

_SIMPLE_TYPES = {kind.__name__: kind for kind in (bool, int, float, str)}
_KINDS = (
    "A policy is a function or a method `choose` that takes (view, moves), a method `choose_batch` that takes (moves), "
    "or a function under @compiled_policy."
)


def _field(parameter: inspect.Parameter) -> tuple[Any, Any]:
    """A keyword's type and default. Without an annotation, a whole-number default still allows a fraction."""
    annotation = getattr(parameter.annotation, "__name__", parameter.annotation)
    by_default = {bool: bool, int: int | float, float: float, str: str}.get(type(parameter.default), Any)
    default = ... if parameter.default is parameter.empty else parameter.default
    return _SIMPLE_TYPES.get(str(annotation), by_default), default


def _keywords(function: Callable[..., Any], given: int) -> dict[str, tuple[Any, Any]]:
    parameters = list(inspect.signature(function).parameters.values())[given:]
    return {p.name: _field(p) for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}


class UserPolicy(BuiltinPolicy):
    """`keywords` has the type and default of each parameter that is the policy's own."""

    summary = "a user's own policy"

    def __init__(self, name: str, found: Any, keywords: Mapping[str, tuple[Any, Any]]) -> None:
        self.name, self.found, self._keywords = name, found, keywords
        for keyword in keywords:
            if keyword in ("name", *PolicyParameters.model_fields):
                raise PolicyError(f"Policy {name} cannot have a parameter '{keyword}': every policy has that already.")

    @cached_property
    def parameters_model(self) -> type[PolicyParameters]:  # type: ignore[override]
        fields: dict[str, Any] = {
            keyword: (kind, Field(default, description="the policy's own parameter"))
            for keyword, (kind, default) in self._keywords.items()
            if not keyword.startswith("_")
        }
        return create_model("UserParameters", __base__=PolicyParameters, **fields)

    def given(self, parameters: Any) -> dict[str, Any]:
        return {name: getattr(parameters, name) for name in self._keywords if name in parameters.model_fields_set}

    def fingerprint(self, spec: PolicySpec) -> str:
        source = spec.files.get("source")
        code = object_digest(self.found) if source is None else file_digest(spec.name, source)
        fields = self.parameters_model.model_fields
        changed = {n: v for n, v in spec.parameters.items() if n not in fields or repr(v) != repr(fields[n].default)}
        changed |= {"mistakes": changed.get("mistakes") or 0, "never": sorted(changed.get("never", ()))}
        parameters = json.dumps([spec.name.rpartition(":")[2], changed], sort_keys=True, default=repr)
        return short_hash(parameters.encode(), code)


class _CompiledUserPolicy(UserPolicy):
    @property
    def memory_fields(self) -> set[str]:
        return fields_written(self.found.function)

    def build(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        try:
            return build_compiled(self.found, Observer(match), self.given(parameters))
        except CompileError as error:
            raise PolicyError(f"Policy {self.name} does not compile: {error}") from None


class PythonPolicy(UserPolicy):
    """A class is constructed, and an object copied, for each use. A function is only called."""

    def __init__(self, name: str, found: Any) -> None:
        self.vectorised = hasattr(found, "choose_batch")
        self._method = "choose_batch" if self.vectorised else "choose" if hasattr(found, "choose") else "__call__"
        self._is_function = inspect.isfunction(found) or isinstance(found, partial)
        takes_keywords = self._is_function or isinstance(found, type)
        super().__init__(name, found, _keywords(found, 2 if self._is_function else 0) if takes_keywords else {})

    def build(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        return ASKED

    @property
    def has_constructor(self) -> bool:
        return isinstance(self.found, type) and inspect.isfunction(self.found.__init__)  # type: ignore[misc]

    @cached_property
    def generators(self) -> list[Any]:
        return generators_of(self.found)

    def chooser(self, parameters: Any) -> Chooser:
        kind = VectorChooser if self.vectorised else PlainChooser
        return kind(partial(self._fresh, self.given(parameters)), self.generators)

    def _fresh(self, given: Mapping[str, Any]) -> Callable[..., Any]:
        given = copy.deepcopy(given)
        if self._is_function:
            return partial(self.found, **given)
        if isinstance(self.found, type):
            return getattr(self.found(**given), self._method)
        return getattr(copy.deepcopy(self.found), self._method)


def is_vectorised(policy: object) -> bool:
    return isinstance(policy, PythonPolicy) and policy.vectorised


def _is_python_policy(found: Any) -> bool:
    if hasattr(found, "choose") or hasattr(found, "choose_batch"):
        return True
    if isinstance(found, type):
        return any("__call__" in vars(base) for base in found.__mro__)
    try:
        inspect.signature(found).bind_partial(None, None)
    except (TypeError, ValueError):
        return False
    return True


def user_policy(spec: PolicySpec) -> BuiltinPolicy:
    """The policy of a spec that has a source file or an instance. Raises PolicyError."""
    if spec.instance is not None:
        return _policy(spec.name, spec.instance)
    announce_if_stored(spec.name, spec.files["source"])
    return _in_file(spec.name, policy_module(spec.name, spec.files["source"]))


@lru_cache(maxsize=64)  # every cell asks, and a model of the parameters is slow to make
def _in_file(name: str, module: ModuleType) -> BuiltinPolicy:
    return _policy(name, getattr(module, name.rpartition(":")[2]))


def _policy(name: str, found: Any) -> BuiltinPolicy:
    if isinstance(found, BuiltinPolicy):
        return found
    if isinstance(found, type) and issubclass(found, BuiltinPolicy):
        return found()
    if is_jitted(found) and len(inspect.signature(found).parameters) == 3:
        found = compiled_policy(found)
    if isinstance(found, CompiledFunction):
        return _CompiledUserPolicy(name, found, {key: (type(v), v) for key, v in found.defaults.items()})
    if is_jitted(found) or not _is_python_policy(found):
        raise PolicyError(f"{name} is not a policy. {_KINDS}")
    return PythonPolicy(name, found)
