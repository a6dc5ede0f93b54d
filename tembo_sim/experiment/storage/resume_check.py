"""Whether an experiment can carry on a stored run: it may add games and cells, and change nothing else."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import lessons_of
from tembo_sim.experiment.plan.chunks import cell_name
from tembo_sim.experiment.plan.fingerprints import Plan, cell_plans
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.plan.spans import Span, plays_a_deal
from tembo_sim.experiment.storage.manifest import Manifest

Data = Mapping[str, Any]


def cell_identity(labels: Data) -> frozenset[tuple[str, Any]]:
    return frozenset(labels.items())


def seated_policies(data: Data) -> list[Data]:
    places = {place for cell in data["cells"] for place in cell["policies"]}
    return [data["policies"][place] for place in sorted(places)]


def as_played(stored: Manifest, spans: Sequence[Span]) -> Manifest:
    """The manifest without the cells after the last one that has a game. Those cells are free to change."""
    data = stored["experiment"]
    cells = data["cells"][: max(span.cell for span in spans) + 1]
    labels = {PolicySpec(item["name"], item["parameters"]).label for item in seated_policies({**data, "cells": cells})}
    fingerprints = {label: mark for label, mark in stored["policy_fingerprints"].items() if label in labels}
    return {**stored, "experiment": {**data, "cells": cells}, "policy_fingerprints": fingerprints}


def _was(name: str, old: Any, new: Any) -> str:
    shown = [json.dumps(value, ensure_ascii=False) if value is not None else "not set" for value in (old, new)]
    return f"{name} was {shown[0]} and is now {shown[1]}"


def _changes_of_kind(old: Data, new: Data) -> Iterator[str]:
    """Changes after which no cell can be compared with another."""
    if old["game"]["name"] != new["game"]["name"]:
        yield _was("game", old["game"]["name"], new["game"]["name"])
    elif old["axes"] != new["axes"]:
        yield _was("what is swept", old["axes"], new["axes"])


def _option_changes(old: Data, new: Data) -> Iterator[str]:
    if old["keep_moves"] != new["keep_moves"]:
        yield _was("keep_moves", old["keep_moves"], new["keep_moves"])
    if (new["target_error"] or 0) > (old["target_error"] or 0):
        shown = [target and f"{target * 100:g}%" for target in (old["target_error"], new["target_error"])]
        yield _was("target_error", *shown) + " (it can only be narrowed)"


def _code_changes(old: Manifest, new: Manifest, experiment: Experiment) -> Iterator[str]:
    if old["rules_version"] != new["rules_version"]:
        yield _was("the version of the rules", old["rules_version"], new["rules_version"])
    elif old["rules_fingerprint"] != new["rules_fingerprint"]:
        yield "the game's code or the data that it reads has changed"
    for label, fingerprint in new["policy_fingerprints"].items():
        if old["policy_fingerprints"].get(label, fingerprint) != fingerprint:
            is_learned = lessons_of(experiment.game, [spec for spec in experiment.policies if spec.label == label])
            yield f"the code, data or weights of policy {label} have changed" + (
                " (`learned` is trained on all the cells together, so new cells need a new bot)" if is_learned else ""
            )


def _version_changes(old: Data, new: Data) -> Iterator[str]:
    now: dict[str, set[int]] = {}
    for item in seated_policies(new):
        if item["version"] is not None:
            now.setdefault(item["name"], set()).add(item["version"])
    for item in seated_policies(old):
        name, was = item["name"], item["version"]
        if was is not None and name in now and was not in now[name]:
            yield f"policy {name} was version {was} and is now version {min(now[name])}"


def _with_added_fields(game: Game, components: Data) -> Data:
    """Stored components, with the default of each field that a later release has added."""
    try:
        model = game.components_model
        return model.model_validate(components).model_dump(mode="json") if model else components
    except ValidationError:
        return components


def _differences(was: Plan, now: Plan) -> Iterator[str]:
    for name, old, new in zip(Plan._fields, was, now, strict=True):
        if old == new:
            continue
        if name == "settings":
            changed = (each for each, value in was.settings.items() if value != now.settings.get(each))
            yield from (_was(each, was.settings[each], now.settings.get(each)) for each in changed)
        elif name == "components":
            kinds = [k for k in {**was.components, **now.components} if was.components.get(k) != now.components.get(k)]
            yield f"the components have changed ({', '.join(kinds)})"
        elif name == "pin":
            yield "the pinned position has changed"
        else:
            yield _was(name, old, new)


def _cell_changes(old: Data, new: Data, game: Game) -> Iterator[str]:
    plans = {cell_identity(cell["labels"]): plan for cell, plan in zip(new["cells"], cell_plans(new), strict=True)}
    gone = [number for number, cell in enumerate(old["cells"]) if cell_identity(cell["labels"]) not in plans]
    if gone:
        others = f", nor are {len(gone) - 1:,} more" if len(gone) > 1 else ""
        yield f"{cell_name(gone[0], old['cells'][gone[0]]['labels'])} is no longer in the experiment{others}"
    # A setting or a field that a later release has added was played at its default.
    completed = {
        **old,
        "default_settings": new["default_settings"] | old["default_settings"],
        "components": [_with_added_fields(game, each) for each in old["components"]],
    }
    for cell, was in zip(old["cells"], cell_plans(completed), strict=True):
        yield from _differences(was, plans.get(cell_identity(cell["labels"]), was))


def _beyond_the_end(experiment: Experiment, spans: Sequence[Span]) -> Iterator[str]:
    deals = max(-(-span.stop // plays_a_deal(experiment, experiment.cells[span.cell])) for span in spans)
    if deals > experiment.games:
        yield f"games is now {experiment.games:,}, but a cell has played {deals:,} deals (it can only be raised)"


def changes(stored: Manifest, spans: Sequence[Span], wanted: Manifest, experiment: Experiment) -> list[str]:
    """A phrase for each reason why new games could not join the stored ones."""
    old, new = stored["experiment"], wanted["experiment"]
    found = list(_changes_of_kind(old, new)) or [
        *_option_changes(old, new),
        *_version_changes(old, new),
        *_cell_changes(old, new, experiment.game),
        *_code_changes(stored, wanted, experiment),
    ]
    if not found and stored["columns"] != wanted["columns"]:
        before, after = stored["columns"], wanted["columns"]
        names = [name for name in before if before.get(name) != after.get(name)]
        found.append(f"the columns or their types have changed ({', '.join(names)})")
    return list(dict.fromkeys(found)) or list(_beyond_the_end(experiment, spans))
