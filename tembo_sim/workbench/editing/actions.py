"""What the page can do to the study, and the games that are played to show what comes of it."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Literal

from pydantic_core import to_jsonable_python

from tembo_sim.engine.contract.editing import is_cell_name
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.authoring.patching import plain
from tembo_sim.experiment.reading import read_setting, read_values
from tembo_sim.experiment.reading.policies import lineup_label
from tembo_sim.workbench.editing.comparing import compared_with, pinned
from tembo_sim.workbench.editing.draft import POLICY
from tembo_sim.workbench.editing.figures import Played, Side, show_figures
from tembo_sim.workbench.editing.page import study_page
from tembo_sim.workbench.editing.study import Study
from tembo_sim.workbench.editing.suggestions import suggest_maps, suggest_settings
from tembo_sim.workbench.editing.tutor import Tutor
from tembo_sim.workbench.jobs import Job, Jobs
from tembo_sim.workbench.part import Json, Part, action


class Editing(Part):
    def __init__(self, study: Study, jobs: Jobs) -> None:
        super().__init__()
        self._study, self._jobs, self._played = study, jobs, Played()
        self.tutor = Tutor(jobs)
        self._sharpening: tuple[int, Job] | None = None  # with the revision that it is for
        self._suggesting: tuple[object, Job] | None = None  # with the subject that it is for
        self.publish()

    def act(self, name: str, arguments: Json) -> Json:
        """An edit needs the cores. If nothing comes of it, the figures go on from where they were."""
        if name in ("set", "make") and self._sharpening:
            self._sharpening[1].cancel()
        return super().act(name, arguments)

    def catch_up(self) -> None:
        if self._study.follow_files():
            self.publish()
        self._keep_sharpening()

    def publish(self) -> None:
        study, (against, choice) = self._study, compared_with(self._study)
        self.shown = study.version.experiment, study.cell
        self._subject = study.files, study.version.text, study.cell.labels
        now = Side(study.version.experiment, study.cells())
        self._figures = partial(show_figures, now, against, self._played, self.tutor, self._jobs.cores)
        self._show(study_page(study, choice))
        if self._suggesting and self._suggesting[0] != self._subject:
            self._suggesting[1].cancel()
        self._keep_sharpening()

    def _keep_sharpening(self) -> None:
        revision, job = self._sharpening or (0, None)
        if self._jobs.are_attended and (job is None or job.was_stopped or revision != self.page["revision"]):
            if job is not None:
                job.cancel()
            self._sharpening = self.page["revision"], self._jobs.start(self._figures)

    def results(self) -> Json:
        """An undo brings back the suggestions that were made for that version."""
        results = {}
        if sharpening := self._sharpening:
            results["figures"] = sharpening[1].news() | {"revision": sharpening[0]}
        if (suggesting := self._suggesting) and suggesting[0] == self._subject:
            results["suggestion"] = suggesting[1].news()
        return results

    def _value(self, name: str, typed: Any) -> Any:
        """A typed value as a file would give it. Only built-in policies can be chosen, so no request can name code."""
        study = self._study
        if name == POLICY:
            own = lineup_label(study.files.saved_cell(study.cell.labels, study.variant).policies)
            if typed not in (own, *study.game.policies):
                raise InputError(f"there is no policy '{typed}'")
            return typed
        if is_cell_name(name):
            is_swept = name in study.version.experiment.axes
            return read_values(study.game, name, [typed or 0], study.cell.setup.components)[0] if is_swept else typed
        if isinstance(typed, str):
            typed = plain(typed) if typed.lstrip().startswith(("[", "{")) else typed.strip()
        if typed == "" and name in (fields := study.game.settings_model.model_fields):
            return to_jsonable_python(fields[name].get_default(call_default_factory=True))
        return to_jsonable_python(read_setting(study.game, name, typed, study.cell.setup.components))

    @action
    def set(self, values: dict[str, Any]) -> None:
        self._study.set_values({name: self._value(name, typed) for name, typed in values.items()})

    @action
    def look_at(self, axis: str, place: int) -> None:
        self._study.look_at(axis, place)

    @action
    def sweep_what_is_on_show(self) -> None:
        self._study.sweep_what_is_on_show()

    @action
    def make(self, gesture: dict[str, Any]) -> None:
        self._study.make(gesture)

    @action
    def read_back(self, gesture: dict[str, Any]) -> Json:
        """What a gesture would do, in words."""
        before, after = self._study.cell.setup, self._study.after(gesture)
        changes = self._study.game.editor.changes(before.components, after.components)
        return {"words": " ".join(change.words for change in changes)}

    @action
    def go(self, steps: Literal[-1, 1]) -> None:
        self._study.go(steps)

    @action
    def discard(self) -> None:
        self._study.discard()

    @action
    def discard_misfits(self) -> None:
        self._study.discard_misfits()

    @action
    def settle_clashes(self, keep_mine: bool) -> None:
        self._study.settle_clashes(keep_mine)

    @action
    def save(self) -> None:
        self._study.save()

    @action
    def pin(self) -> None:
        pin = pinned(self._study)
        self._study.set_pins([*self._study.work.pins, pin], pin.name)

    @action
    def unpin(self) -> None:
        work = self._study.work
        self._study.set_pins([pin for pin in work.pins if pin.name != work.against], None)

    @action
    def compare_with(self, pin: str | None) -> None:
        self._study.set_pins(self._study.work.pins, pin)

    @action
    def suggest(self, kind: Literal["edits", "maps", "settings"], target: str, moves: Mapping[str, str]) -> Json:
        self.stop_suggesting()
        search, option = (suggest_settings, moves) if kind == "settings" else (suggest_maps, kind == "edits")
        work = partial(search, *self.shown, target, option, self._jobs.cores)  # type: ignore[arg-type]
        self._suggesting = self._subject, self._jobs.start(work)
        return {}

    @action
    def stop_suggesting(self) -> Json:
        if self._suggesting:
            self._suggesting[1].cancel()
        return {}
