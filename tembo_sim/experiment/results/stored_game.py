"""A user's game as its folder describes it. The stored code runs only when asked for more than that description."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from pydantic import Field, create_model

from tembo_sim.engine.contract.base_game import AddedRule
from tembo_sim.engine.contract.editing import Editor
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.insight import Insight
from tembo_sim.engine.core.settings import Model
from tembo_sim.engine.lineup import policy_cautions, turned_dials
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.plan.serialisation import assemble_experiment
from tembo_sim.experiment.storage.game_facts import CellFacts, GameFacts
from tembo_sim.experiment.storage.manifest import Manifest
from tembo_sim.experiment.storage.row_schema import KEY

_PYTHON_TYPES = {"bool": bool, "int64": int, "float64": float, "string": str}
_OPEN_ENDED = ("policy", "fired_")  # the beginnings of columns that a game does not declare


class StandIn:
    """Has the attributes in `known`, and gets any other from the real thing. Equal to one made from the same `data`."""

    def __init__(self, real: Callable[[], Any], data: Any, known: Mapping[str, Any]) -> None:
        vars(self).update(known, _real=real, _data=data)

    def __getattr__(self, name: str) -> Any:
        # Libraries probe for names such as `_repr_html_`, and that must not run stored code.
        if name.startswith("__") or (name.startswith("_") and not hasattr(Game, name)):
            raise AttributeError(name)
        value = getattr(self._real(), name)
        if not callable(value) or isinstance(value, type):
            return value
        return lambda *given, **named: value(*map(_real, given), **{key: _real(item) for key, item in named.items()})

    def __eq__(self, other: object) -> bool:
        if isinstance(other, StandIn):
            return self._data == other._data
        return isinstance(other, Model) and self._data == other.model_dump(mode="json")

    def __hash__(self) -> int:
        return hash(repr(self._data))


policy_cautions.register(StandIn, lambda game, setup, spec: setup.facts.cautions.get(spec.label, []))
turned_dials.register(StandIn, lambda game, spec: game.dials.get(spec.label, {}))


def _real(value: Any) -> Any:
    return value._real() if isinstance(value, StandIn) else value


def needs_stored_code(experiment: Experiment) -> bool:
    """Whether all that goes beyond the rows, such as a replay, would run a game that a folder stores."""
    return isinstance(experiment.game, StandIn)


def playable(experiment: Experiment) -> Experiment:
    """The experiment with its real game and set-ups in place of stand-ins. This runs a stored game's code."""
    if not needs_stored_code(experiment):
        return experiment
    cells = tuple(replace(cell, setup=_real(cell.setup)) for cell in experiment.cells)
    return replace(experiment, game=_real(experiment.game), cells=cells)


def _model(
    types: Mapping[str, Any], defaults: Mapping[str, Any], meanings: Mapping[str, str | None] | None = None
) -> Any:
    fields: dict[str, Any] = {
        name: (kind, Field(defaults.get(name), description=(meanings or {}).get(name))) for name, kind in types.items()
    }
    return create_model("Stored", __base__=Model, **fields)


def _components(real: Callable[[], Any], data: Any) -> StandIn | None:
    return None if data is None else StandIn(real, data, {"model_dump": lambda **_: data})


def _setup(real: Callable[[], Any], manifest: Manifest, number: int, facts: CellFacts) -> StandIn:
    data = manifest["experiment"]
    cell, rules = data["cells"][number], manifest["added_rules"]
    values = data["default_settings"] | cell["settings"]
    resolved = values | facts.derived_settings
    known = values | {"resolved": resolved.copy, "model_fields_set": set(cell["settings"])}
    components = None if cell["components"] is None else data["components"][cell["components"]]
    parts = {
        "settings": StandIn(lambda: real().settings, values, known),
        "components": _components(lambda: real().components, components),
        "facts": facts,
        "added_rules": [
            AddedRule(r["column"], r["name"], r["sentence"], r["is_unnamed"]) for r in rules if number in r["cells"]
        ],
    }
    return StandIn(real, (values, components), parts)


def _about_setups(real: Callable[[], Any], **answers: Callable[[Any], Any]) -> dict[str, Any]:
    """Methods that take a set-up, and answer from the facts if it is a stored one."""

    def method(name: str) -> Callable[[Any], Any]:
        return lambda setup: (answers[name] if isinstance(setup, StandIn) else getattr(real(), name))(setup)

    return {name: method(name) for name in answers}


def _insight(real: Callable[[], Any], facts: GameFacts) -> StandIn:
    known = _about_setups(
        real,
        stars=lambda setup: setup.facts.stars,
        knobs=lambda setup: Insight().knobs(setup) if setup.facts.knobs is None else setup.facts.knobs,
    )
    known |= {"rated": facts.rated} | ({} if facts.has_loss_details else {"loss_details": dict})
    return StandIn(real, None, known)


def _game(real: Callable[[], Any], manifest: Manifest, facts: GameFacts) -> StandIn:
    data = manifest["experiment"]
    columns = {name: _PYTHON_TYPES.get(kind, int) for name, kind in manifest["columns"].items()}
    values = data["cells"][0]["settings"] | data["default_settings"]
    settings = {name: Any if value is None else type(value) for name, value in values.items()}
    swept = {name: columns[name] for name in settings if name in data["axes"]}
    parameters = _model({a.removeprefix("policy_"): columns[a] for a in data["axes"] if a.startswith("policy_")}, {})
    policies = {name: SimpleNamespace(summary=s, parameters_model=parameters) for name, s in facts.policies.items()}
    outcomes = {"outcome": [outcome.name for outcome in facts.outcomes]}

    def policy_version(name: str, parameters: Mapping[str, Any], files: Mapping[str, bytes]) -> int | None:
        same = [item for item in data["policies"] if (item["name"], item["parameters"]) == (name, parameters)]
        if not same:
            return real().policy_version(name, parameters, files)
        return same[0]["version"]

    game: StandIn
    known = dict(facts) | {
        "rules_version": manifest["rules_version"],
        "settings_model": _model(
            settings | swept, {name: values[name] for name in values.keys() - swept}, facts.meanings
        ),
        "editor": Editor(),
        "policies": policies,
        "policy_version": policy_version,
        "fitted_to": lambda setups: game,  # the stored outcomes are those of the whole run
        "default_components": lambda: _components(lambda: real().default_components(), facts.default_components),
        "insight": _insight(lambda: real().insight, facts),
    }
    known |= _about_setups(
        real,
        assumptions=lambda s: [*s.facts.assumptions],
        labels=lambda s: outcomes | s.facts.labels,
        added_rules=lambda s: s.added_rules,
    )
    game = StandIn(real, data["game"], known)
    return game


def described_experiment(
    manifest: Manifest, facts: GameFacts, folder: Path, decode: Callable[[], Experiment]
) -> Experiment:
    """`decode` gives the real experiment, by running the stored game."""
    data, real = manifest["experiment"], cache(decode)
    known = {*KEY, "players", *facts.always_recorded, *data["axes"], *(n for own in facts.columns for n in own.names)}
    if unknown := [name for name in manifest["columns"] if name not in known and not name.startswith(_OPEN_ENDED)]:
        raise ValueError(f"game_facts has no column '{unknown[0]}'")

    def setup(number: int) -> Any:
        return _setup(lambda: real().cells[number].setup, manifest, number, facts.cells[number])

    game: Any = _game(lambda: real().game, manifest, facts)
    return assemble_experiment(data, game, map(setup, range(len(data["cells"]))), folder=folder)
