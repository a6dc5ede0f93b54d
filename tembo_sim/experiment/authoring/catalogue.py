"""What an experiment or a policy can name, as tables of text: games, policies, settings, columns, features and more."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic.fields import FieldInfo

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core.features import MoveFeatures, PositionFeatures
from tembo_sim.experiment.reading.typed import alternatives, bounds_in_words, fixed_values
from tembo_sim.games import builtin_game, game_names

_KINDS = {bool: "true, false", int: "a whole number", float: "a number", str: "text"}
_SHARED_COLUMNS = (
    ("cell", "int", "the cell's number"),
    ("deal", "int", "the deal's number: the same shuffle in every cell"),
    ("play", "int", "which play of the deal this is, from 0"),
    ("policy", "text", "who played"),
)


@dataclass(frozen=True)
class Listing:
    header: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]


def as_yaml(value: Any) -> str:
    """A default as it would be typed."""
    return json.dumps(value, ensure_ascii=False).replace('"', "")


def _allowed(field: FieldInfo) -> str:
    kinds = alternatives(field.annotation)
    if values := [value for kind in kinds for value in fixed_values(kind)]:
        return ", ".join(map(str, values))
    if bounds := bounds_in_words(field):
        return bounds.removeprefix("from ")
    compound = "a list" if str(kinds[0]).startswith(("tuple", "list")) else "a mapping"
    return _KINDS.get(kinds[0], compound)


def games() -> Listing:
    found = [builtin_game(name) for name in game_names()]
    rows = [
        (
            game.name,
            game.title,
            "co-operative" if game.cooperative else "competitive",
            _allowed(game.settings_model.model_fields["players"]),
        )
        for game in found
    ]
    return Listing(("game", "title", "kind", "players"), rows)


def policies(game: Game) -> Listing:
    rows = [
        (name + (" (default)" if name == game.default_policy else ""), policy.summary)
        for name, policy in game.policies.items()
    ]
    return Listing(("policy", "how it plays"), rows)


def parameters(game: Game) -> Listing:
    """A parameter that several policies share is listed once."""
    users: dict[tuple[str, ...], list[str]] = {}
    for policy_name, policy in game.policies.items():
        for name, field in policy.parameters_model.model_fields.items():
            default = "required" if field.is_required() else "" if field.default is None else as_yaml(field.default)
            allowed = "a file" if name in policy.file_parameters else _allowed(field)
            users.setdefault((name, default, allowed, field.description or ""), []).append(policy_name)
    rows = [
        (name, "all" if len(names) == len(game.policies) else ", ".join(names), *details)
        for (name, *details), names in users.items()
    ]
    return Listing(("parameter", "policies", "default", "range", "meaning"), rows)


def restrictions(game: Game) -> Listing:
    return Listing(("never", "what the policy then avoids"), list(game.restrictions.items()))


def settings(game: Game) -> Listing:
    model = game.settings_model
    defaults, assumed = model.model_validate({}).resolved(), model.assumed_names()
    choices = game.editor.choices(game.default_components())
    rows = [
        (
            name,
            "" if defaults[name] is None else as_yaml(defaults[name]),
            ", ".join(choices[name]) if name in choices else _allowed(field),
            "assumed" if name in assumed else "published",
            field.description or "",
        )
        for name, field in model.model_fields.items()
    ]
    return Listing(("setting", "default", "range", "source", "meaning"), rows)


def components(game: Game) -> Listing:
    parts = game.editor.parts(game.default_components())
    return Listing(("component", "meaning", "in the box"), [(part.name, part.meaning, part.contents) for part in parts])


def outcomes(game: Game) -> Listing:
    return Listing(("outcome", "meaning"), [(outcome.name, outcome.meaning) for outcome in game.outcomes])


def columns(game: Game) -> Listing:
    fields = game.settings_model.model_fields
    rows = [*_SHARED_COLUMNS]
    rows += [(name, "setting", fields[name].description or "") for name in ("players", *game.always_recorded)]
    rows.append(("(each axis)", "", "a swept setting under its own name, policy_<parameter>, variant"))
    if not game.cooperative:
        rows.append(("policy_<seat>", "text", "who played in that seat"))
    for column in game.columns:
        name = f"{column.names[0]} .. {column.names[-1]}" if column.count > 1 else column.names[0]
        rows.append((name, column.type, column.meaning))
    if "fired" in (game.rules.row_dtype.names or ()) and all(column.name != "fired" for column in game.columns):
        rows.append(("fired_<rule>", "int", "how often each rule that you add fired; null in cells without that rule"))
    return Listing(("column", "type", "meaning"), rows)


def _feature_listing(declared: MoveFeatures | PositionFeatures | None) -> Listing:
    features = () if declared is None else declared.features
    return Listing(("feature", "meaning"), [(f"{f.name}{list(f.shape) or ''}", f.meaning) for f in features])


def move_features(game: Game) -> Listing:
    return _feature_listing(game.views.move_features)


def position_features(game: Game) -> Listing:
    return _feature_listing(game.views.position_features)


TOPICS: dict[str, tuple[Callable[[Game], Listing], ...]] = {
    "policies": (policies, parameters, restrictions),
    "settings": (settings,),
    "components": (components,),
    "columns": (columns, outcomes),
    "features": (move_features, position_features),
}
