"""A study as the designer has it open: its files, the history of unsaved edits, and the cell on show."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from tembo_sim.engine.contract.editing import cells_section, is_cell_name
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.settings import Setup
from tembo_sim.experiment.plan.model import Cell
from tembo_sim.experiment.reading.policies import lineup_label
from tembo_sim.workbench.editing.draft import POLICY, Draft, Subject
from tembo_sim.workbench.editing.files import Files, Version, axis_values, cell_like
from tembo_sim.workbench.jobs import problem_words
from tembo_sim.workbench.unsaved import Unsaved

_FILE = "edits.json"
_MOST_UNDONE = 200


class Step(BaseModel):
    draft: Draft = Draft()
    labels: dict[str, Any] = {}  # of the cell on show


class Pinned(BaseModel):
    """A version to compare with. It holds all that plays, code too, since the files may change."""

    name: str
    game: str
    experiment: dict[str, Any]  # encoded, as in a results folder
    levels: int  # so many cells are the version at each level; each of the others holds a table of the files


class PinnedSetups(BaseModel):
    """A pin from a release that kept no more than this. `comparing` makes it a `Pinned`."""

    name: str
    game: str
    settings: list[dict[str, Any]]  # for each level
    components: dict[str, Any]


class Work(BaseModel):
    """All that is kept between runs."""

    format: Literal[1] = 1
    steps: list[Step] = [Step()]
    place: int = 0
    found: list[tuple[Subject, Any]] = []  # what the files said of each thing when it was first edited
    pins: list[Pinned | PinnedSetups] = []
    against: str | None = None  # the name of a pin


class Clash(NamedTuple):
    """`mine` has only the fields that were edited."""

    subject: Subject
    mine: Any
    theirs: Any
    before: Any


def context_settings(game: Game) -> list[str]:
    """The settings that choose what is played, and do not change the game. Both sides of a comparison share them."""
    return [name for name in (game.map_maker and game.map_maker.setting, game.insight.level) if name]


def _says(cell: Cell, name: str, value: Any) -> bool:
    if name == POLICY:
        return lineup_label(cell.policies) == value
    return value in (cell.setup.settings.resolved()[name], cell.setup.settings.model_dump(mode="json")[name])


class Study:
    """Not thread-safe. If `problem` is set, `version` is the last that could be read, and nothing can be edited.

    `version` is `to_save`, with any map or level that is only being looked at added to its sweep.
    """

    def __init__(self, path: Path, new_game: str | None, unsaved: Unsaved) -> None:
        self._new_game, self._unsaved = new_game, unsaved
        self.files = self._watched = Files(path, new_game)
        self.version = self.to_save = self.files.saved
        self.work = unsaved.read(_FILE, Work) or Work()
        self.problem = ""
        self._settle()

    @property
    def step(self) -> Step:
        return self.work.steps[self.work.place]

    @property
    def game(self) -> Game:
        return self.version.experiment.game

    @property
    def cell(self) -> Cell:
        return cell_like(self.version.experiment, self.step.labels)

    @property
    def variant(self) -> str:
        return str(self.cell.labels.get("variant", ""))

    def follow_files(self) -> bool:
        """Whether they had changed."""
        if have_changed := self._watched.have_changed:
            self._read_files()
        return have_changed

    def _read_files(self) -> None:
        self._watched = Files(self.files.path, self._new_game)
        try:
            self.version, self.files = self._watched.saved, self._watched
        except Exception as error:  # a game or policy of the user's may raise anything
            self.problem = problem_words(error, with_place=True)
        else:
            self._settle()

    def _settle(self) -> None:
        if self._watched is not self.files:
            return
        try:
            self.to_save, self.problem = self.files.version(self.step.draft), ""
        except InputError as error:
            self.to_save = self.files.saved
            self.problem = f"Your unsaved edits do not fit the files as they are now. {problem_words(error)}"
        self.version = self.to_save
        with suppress(InputError):  # the map on show may have gone
            self.version = self.showing(self.step.draft, self.step.labels)

    def _outside_the_sweep(self, version: Version, labels: Mapping[str, Any]) -> dict[str, Any]:
        axes = [axis for axis in context_settings(self.game) if axis in version.experiment.axes and axis in labels]
        return {axis: labels[axis] for axis in axes if labels[axis] not in axis_values(version.experiment, axis)}

    @property
    def only_on_show(self) -> dict[str, Any]:
        return self._outside_the_sweep(self.to_save, self.cell.labels)

    def showing(self, draft: Draft, labels: Mapping[str, Any]) -> Version:
        """The draft's version, with a cell for these labels."""
        version = self.files.version(draft)
        extra = self._outside_the_sweep(version, labels)
        return self.files.version(draft.sweeping(extra)) if extra else version

    def sweep_what_is_on_show(self) -> None:
        self._check_editable()
        self._take(Step(draft=self.step.draft.sweeping(self.only_on_show), labels=self.step.labels))

    def _keep(self) -> None:
        self._unsaved.write(_FILE, self.work)

    def _in_files(self, subject: Subject) -> Any:
        cell = self.files.saved_cell(self.step.labels, subject.variant)
        if subject.kind == "settings":
            values = cell.setup.settings.model_dump(mode="json") | {POLICY: lineup_label(cell.policies)}
            return ["swept"] if subject.name in self.files.saved.experiment.axes else values.get(subject.name)
        held = cell.setup.components and cell.setup.components.model_dump(mode="json").get(subject.kind)
        if isinstance(held, list) and subject.name.isdigit():
            return next((each for each in held if each.get("id") == int(subject.name)), None)
        return held.get(subject.name) if isinstance(held, dict) else held

    def clashes(self) -> list[Clash]:
        """The things that are edited here, and have been changed in the files since."""
        found, edits = dict(self.work.found), self.step.draft.edits()
        things = (
            Clash(each, edits[each], self._in_files(each), found.get(each)) for each in self.step.draft.subjects()
        )
        return [each for each in things if each.theirs not in (each.before, each.mine)]

    def _take(self, step: Step) -> None:
        if step == self.step:
            return
        work, first_edited = self.work, set(step.draft.subjects()) - set(self.step.draft.subjects())
        work.steps = [*work.steps[: work.place + 1], step][-_MOST_UNDONE - 1 :]
        work.place = len(work.steps) - 1
        work.found = list((dict(work.found) | {each: self._in_files(each) for each in first_edited}).items())
        self._settle()
        self._keep()

    def _check_editable(self) -> None:
        if self.problem:
            raise InputError("nothing can be changed until the trouble with the files is mended")

    def look_at(self, axis: str, place: int) -> None:
        self.step.labels[axis] = axis_values(self.version.experiment, axis)[place]
        self._keep()

    def _drafts_with(self, draft: Draft, values: Mapping[str, Any]) -> Iterator[Draft]:
        """The least change first: the file's own values; then the whole experiment's, if a variant need not differ."""
        variant, is_context = self.variant, values.keys() <= {POLICY, *context_settings(self.game)}
        of_others = draft.without([Subject(variant, "settings", name) for name in values])
        yield of_others
        if is_context:
            yield of_others.without([Subject("", "settings", name) for name in values])
        for layer in dict.fromkeys([""] * is_context + [variant]):
            yield of_others.with_layer(layer, settings={**of_others.layer(layer).settings, **values})

    def _step_with(self, draft: Draft, values: Mapping[str, Any]) -> Step:
        """A swept setting is not changed: that cell is shown. An axis gains a value that it lacks, unless it is that
        of the map or the level, which the designer may only want to look at."""
        experiment, labels = self.version.experiment, dict(self.cell.labels)
        swept = {name: value for name, value in values.items() if name in experiment.axes}
        for name, value in swept.items():
            if name in context_settings(self.game):
                labels[name] = value
            elif value not in axis_values(experiment, name):
                draft = draft.sweeping({name: value})
        mistake = InputError("the file gives this its value in a way that cannot be changed from here")
        for each in self._drafts_with(draft, {name: value for name, value in values.items() if name not in swept}):
            try:
                experiment = self.showing(each, labels).experiment
            except InputError as error:
                mistake = error
                continue
            for name, value in swept.items():
                labels[name] = value if value in axis_values(experiment, name) else axis_values(experiment, name)[-1]
            if all(_says(cell_like(experiment, labels), *item) for item in values.items() if item[0] not in swept):
                return Step(draft=each, labels=labels)
        raise mistake

    def set_values(self, values: Mapping[str, Any]) -> None:
        """Change some settings, cells of the components, or the policy."""
        self._check_editable()
        draft, axes = self.step.draft, self.version.experiment.axes
        if cells := {name: value for name, value in values.items() if is_cell_name(name) and name not in axes}:
            draft = self._draft_with(self.game.editor.edited(self.cell.setup.components, cells_section(cells)))
        step = self._step_with(draft, {name: value for name, value in values.items() if name not in cells})
        if step.draft == self.step.draft:  # only looking elsewhere is nothing to undo
            self.work.steps[self.work.place] = step
            self._settle()
            self._keep()
        self._take(step)

    def after(self, gesture: Mapping[str, Any]) -> Setup:
        self._check_editable()
        if self.game.direct_editor is None:
            raise InputError(f"{self.game.name} has only settings to edit here")
        setup = self.game.direct_editor.after(self.cell.setup, gesture)
        self.game.check(setup)
        return setup

    def _draft_with(self, components: Any) -> Draft:
        """Make the draft that gives these components. The value that a sweep gives to a cell is no edit."""
        game, before = self.game, self.files.beneath(self.step.draft, self.variant).components(self.variant)
        if game.direct_editor is None:
            raise InputError(f"{game.name} has only settings to edit here")
        if swept := {name: n for name, n in game.editor.numbers(before).items() if name in self.cell.labels}:
            components = game.editor.edited(components, cells_section(swept))
        section = game.direct_editor.section_between(before, components)
        return self.step.draft.with_layer(self.variant, components=section)

    def make(self, gesture: Mapping[str, Any]) -> None:
        setup, was = self.after(gesture), self.cell.setup.settings.resolved()
        values = {name: value for name, value in setup.settings.resolved().items() if value != was[name]}
        draft = self._draft_with(setup.components)
        if gesture["panel"] == "map" and (maker := self.game.map_maker):  # a map that is edited is meant to be played
            on_show = {maker.setting: setup.settings.resolved()[maker.setting]}
            draft = draft.sweeping(self._outside_the_sweep(self.to_save, on_show))
        origins = {value: draft.origins.get(was[name], was[name]) for name, value in values.items()}
        self._take(self._step_with(draft.model_copy(update={"origins": draft.origins | origins}), values))

    def go(self, steps: int) -> None:
        """Undo or redo."""
        self.work.place = min(max(self.work.place + steps, 0), len(self.work.steps) - 1)
        self._settle()
        self._keep()

    def discard(self) -> None:
        self._take(Step(labels=self.step.labels))

    def misfits(self) -> list[Subject]:
        """The edits that cannot be made on the files as they are now."""
        draft = self.step.draft
        left = list(draft.edits()) if self.problem and self._watched is self.files else []
        for subject in left * 2:  # twice, since one edit may need a later one
            with suppress(InputError):
                self.files.version(draft.without(others := [each for each in left if each != subject]))
                left = others
        return left

    def discard_misfits(self) -> None:
        self._take(Step(draft=self.step.draft.without(self.misfits()), labels=self.step.labels))

    def settle_clashes(self, keep_mine: bool) -> None:
        theirs = {clash.subject: clash.theirs for clash in self.clashes()}
        if keep_mine:
            self.work.found = list((dict(self.work.found) | theirs).items())
            self._keep()
        else:
            self._take(Step(draft=self.step.draft.without(theirs), labels=self.step.labels))

    def save(self) -> None:
        self._check_editable()
        if self.clashes():
            raise InputError("first choose between your edits and the changes that were made outside")
        self.files.save(self.to_save.text)
        self.work.steps, self.work.place, self.work.found = [Step(labels=self.step.labels)], 0, []
        self._keep()
        self._read_files()

    def cells(self) -> dict[Any, Cell]:
        """The cell on show, at each level."""
        return self.files.by_level(self.version, self.cell.labels)

    def set_pins(self, pins: list[Pinned | PinnedSetups], against: str | None) -> None:
        self.work.pins, self.work.against = pins, against
        self._keep()
