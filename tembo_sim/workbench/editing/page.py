"""A study as JSON for the page: its controls, its unsaved changes, and what the designer should be told."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from pydantic.fields import FieldInfo

from tembo_sim.analysis.core.formatting import capital, labels_words, spoken, value_words
from tembo_sim.engine.contract.legend import sections_of
from tembo_sim.engine.core.settings import bounds
from tembo_sim.experiment.authoring.catalogue import as_yaml
from tembo_sim.experiment.execution.executor import cautions
from tembo_sim.experiment.reading.policies import lineup_label
from tembo_sim.experiment.reading.typed import alternatives, fixed_values
from tembo_sim.workbench.editing.draft import POLICY
from tembo_sim.workbench.editing.files import axis_values, levels_of
from tembo_sim.workbench.editing.study import Clash, Study, context_settings


def _typed(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else as_yaml(value)


def _control(field: FieldInfo, choices: Any) -> dict[str, Any]:
    kinds, limits = alternatives(field.annotation), bounds(field)
    if kinds == [bool]:
        return {"kind": "switch"}
    if choices or all(map(fixed_values, kinds)):
        return {
            "kind": "choice",
            "choices": [_typed(each) for each in choices or (v for k in kinds for v in fixed_values(k))],
        }
    if all(kind in (int, float) for kind in kinds):
        return {"kind": "number", "least": limits.get("ge"), "most": limits.get("le"), "is_whole": float not in kinds}
    return {"kind": "text"}


def _settings(study: Study) -> Iterator[dict[str, Any]]:
    game, setup = study.game, study.cell.setup
    values, choices = setup.settings.resolved(), dict(game.editor.choices(setup.components))
    choices |= {game.insight.level: list(map(str, levels_of(game)))} if game.insight.level else {}
    saved = study.files.saved_cell(study.step.labels, study.variant).setup.settings.resolved()
    edited = {each.name for each in study.step.draft.subjects() if each.variant in ("", study.variant)}
    for name, field in game.settings_model.model_fields.items():
        control, value = _control(field, choices.get(name)), _typed(values[name])
        if control["kind"] == "choice" and value not in control["choices"]:
            control["choices"].append(value)
        yield control | {
            "name": name,
            "title": capital(spoken(name)),
            "meaning": (field.description or "").replace("`", "")
            + " (assumed)" * (name in game.settings_model.assumed_names()),
            "value": value,
            "saved": _typed(saved.get(name)) if name in edited else None,
            "is_context": name in context_settings(game),
            "is_knob": name in game.insight.knobs(setup),
        }


def _axes(study: Study) -> Iterator[dict[str, Any]]:
    experiment = study.version.experiment
    for axis in (axis for axis in experiment.axes if axis not in context_settings(study.game)):
        values = axis_values(experiment, axis)
        shown = {"values": list(map(value_words, values)), "place": values.index(study.cell.labels[axis])}
        yield {"name": axis, "title": "Table" if axis == POLICY else capital(spoken(axis)), **shown}


def _lineup_choices(study: Study) -> dict[str, Any] | None:
    game = study.game
    if POLICY in study.version.experiment.axes or not game.has_decisions:
        return None
    own, now = (lineup_label(cell.policies) for cell in (study.files.saved_cell({}, study.variant), study.cell))
    names = dict.fromkeys([*game.kinds_of_table, *game.policies, own, now])
    return {"choices": [[name, name + " (assumed)" * (name in game.kinds_of_table)] for name in names], "value": now}


def _changes(study: Study) -> Iterator[str]:
    draft, editor = study.step.draft, study.game.editor
    for axis, values in draft.swept.items():
        yield f"Adds {spoken(axis)} {', '.join(map(value_words, values))} to the sweep."
    for variant, layer in draft.layers.items() if not study.problem else ():
        words = [f"Sets {spoken(name)} to {_typed(value) or 'its default'}." for name, value in layer.settings.items()]
        if layer.components:
            before = study.files.beneath(draft, variant)
            after = study.version if variant or not study.variant else study.files.beneath(draft, study.variant)
            words += [change.words for change in editor.changes(before.components(variant), after.components(variant))]
        yield from (f"Variant {variant}: {each}" if variant else each for each in words)


def _clash_words(value: Any) -> str:
    """A list of rules has one a line."""
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return "\n".join(as_yaml({name: each for name, each in item.items() if each is not None}) for item in value)
    return _typed(value) or "none"


def _clash_rows(clash: Clash) -> Iterator[dict[str, str]]:
    """A component has a row for each field that either side has changed."""
    subject, mine, theirs, before = clash
    if not (isinstance(mine, dict) and isinstance(theirs, dict)):
        yield {"what": str(subject), "mine": _clash_words(mine), "theirs": _clash_words(theirs)}
        return
    for field, value in theirs.items():
        if field in mine or (before and before.get(field) != value):
            own = _clash_words(mine[field]) if field in mine else "not edited"
            yield {"what": f"{subject}, {field}", "mine": own, "theirs": _clash_words(value)}


def study_page(study: Study, against: Mapping[str, Any]) -> dict[str, Any]:
    game, cell, experiment, work = study.game, study.cell, study.version.experiment, study.work
    # The notices of an unsaved version would cite lines that the file does not have yet.
    notes = [*study.files.saved.experiment.notices, *cautions(replace(experiment, cells=(cell,)))]
    numbers, saved = (
        game.editor.numbers(cell.setup.components),
        study.files.saved_cell(cell.labels, study.variant).setup,
    )
    return {
        "game": {"title": game.title, "has_decisions": game.has_decisions, "has_maps": game.map_maker is not None},
        "file": study.files.path.name,
        "is_saved": study.to_save.text == study.files.saved.text and not study.files.is_new,
        "can_undo": work.place > 0,
        "can_redo": work.place + 1 < len(work.steps),
        "problem": study.problem,
        "misfits": list(map(str, study.misfits())),
        "clashes": [row for clash in study.clashes() for row in _clash_rows(clash)],
        "notices": study.files.notices,
        "changes": list(_changes(study)),
        "variant": study.variant,
        "notes": notes,
        "assumed": game.assumptions(cell.setup),
        "level": game.insight.level,
        "seats": cell.setup.settings.players,
        "table": lineup_label(cell.policies),
        "tables": _lineup_choices(study),
        "only_on_show": labels_words(study.only_on_show),
        "axes": list(_axes(study)),
        "settings": list(_settings(study)),
        "against": against,
        "has_pinned_start": cell.pin is not None,
        "forms": game.direct_editor.forms(cell.setup) if game.direct_editor else {},
        "saved_forms": game.direct_editor.forms(saved) if numbers and game.direct_editor else {},
        "numbers": list(numbers),
        "key": sections_of(game.drawing.key_for([cell.setup])),
    }
