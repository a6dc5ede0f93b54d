"""Hand the page's requests to the half that they are for, and gather the news that it polls."""

import json
from collections.abc import Mapping

from pydantic import ValidationError

from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.training_news import on_training
from tembo_sim.workbench.editing.actions import Editing
from tembo_sim.workbench.jobs import Jobs, problem_words
from tembo_sim.workbench.part import Json, Part
from tembo_sim.workbench.playing.actions import Playing
from tembo_sim.workbench.unsaved import Unsaved


class Dispatcher:
    def __init__(self, editing: Editing, playing: Playing, jobs: Jobs, unsaved: Unsaved) -> None:
        self.editing, self.playing, self._jobs, self._unsaved = editing, playing, jobs, unsaved
        self._parts: dict[str, Part] = {"study": editing, "play": playing}

    def news(self, revisions: Mapping[str, str]) -> Json:
        """It never waits for an action. A part is left out if the page has its revision already."""
        self._jobs.attend()
        if self.editing.lock.acquire(blocking=False):
            try:
                self.editing.catch_up()
            finally:
                self.editing.lock.release()
        pages = {name: part.page for name, part in self._parts.items()}
        news: Json = {name: page for name, page in pages.items() if str(page["revision"]) != revisions.get(name)}
        is_acting = any(part.lock.locked() for part in self._parts.values())
        news["unkept"] = "".join(list(self._unsaved.problems.values())[:1])
        news |= {"compiling": self._jobs.compiling(is_acting), "training": self._jobs.training()}
        return news | self.editing.results()

    def act(self, name: str, body: bytes) -> Json:
        """The action's answer, or a `problem` for the page to show where it was asked for."""
        self._jobs.attend()
        part, _, action = name.partition("/")
        try:
            if part not in self._parts or not isinstance(arguments := json.loads(body), dict):
                raise InputError("there is no such action")
            with on_training(self._jobs.note_training, self._jobs.cores):  # a hint may need a bot that nothing else has
                return self._parts[part].act(action, arguments)
        except (ValidationError, json.JSONDecodeError):
            return {"problem": "That is not a value which can be used here."}
        except Exception as error:
            self._jobs.note_training(None)
            return {"problem": problem_words(error, with_place=part == "play")}
