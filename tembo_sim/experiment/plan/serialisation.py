"""An Experiment as JSON data and back, complete with its components and files. What cells share is written once."""

import base64
import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from tembo_sim.engine.contract.course import Course
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.match import Pin
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.lineup import learned_bots, policy_version
from tembo_sim.engine.plugins.user_file import UserFile, as_user_file
from tembo_sim.experiment.plan.model import Cell, Experiment, GameSpec, load_game
from tembo_sim.games import builtin_game, game_names

_PLAIN_FIELDS = ("name", "description", "games", "seed", "plays", "target_error", "keep_moves")


def plain(value: Any) -> Any:
    """JSON data. Whatever has no such form, like a policy object in a document, becomes its name."""
    return json.loads(json.dumps(value, default=lambda item: getattr(item, "__name__", None) or _text(item)))


def _text(item: Any) -> Any:
    if isinstance(item, Mapping):
        return dict(item)
    if hasattr(item, "tolist"):
        return item.tolist()
    return list(item) if isinstance(item, range) else str(item)


def is_game_object(experiment: Experiment) -> bool:
    """Whether the game was handed over in Python, so that no other process can find it."""
    name = experiment.game_spec.name
    builtin = name in game_names() and type(builtin_game(name)) is type(experiment.game)
    return experiment.game_spec.source is None and not builtin


def default_settings(game: Game) -> dict[str, Any]:
    return game.settings_model.model_construct().model_dump(mode="json")


class _Shared:
    """Values that cells refer to by their place in a list."""

    def __init__(self, encode: Callable[[Any], Any]) -> None:
        self.values: list[Any] = []
        self._encode = encode
        self._by_identity: dict[int, int] = {}
        self._by_content: dict[str, int] = {}

    def place(self, item: Any) -> int | None:
        if item is None:
            return None
        if id(item) not in self._by_identity:
            value = self._encode(item)
            place = self._by_content.setdefault(json.dumps(value), len(self.values))
            if place == len(self.values):
                self.values.append(value)
            self._by_identity[id(item)] = place
        return self._by_identity[id(item)]


class Encoder:
    """Encodes one experiment. Policy objects have no JSON form, and are left in `instances` by their policy's place."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self.instances: dict[int | None, Any] = {}
        self._files = _Shared(lambda content: base64.b64encode(content).decode())
        self._components = _Shared(lambda components: components.model_dump(mode="json"))
        self._pins = _Shared(lambda pin: plain({"record": pin.record, "moves": pin.moves, "reshuffle": pin.reshuffle}))
        self._policies = _Shared(self._policy)

    def encode(self, *, with_bots: bool = False) -> dict[str, Any]:
        """`with_bots` adds the weights that `learned` plays with, and so may train it."""
        experiment = self._experiment
        name, source = experiment.game_spec.name, experiment.game_spec.source
        game = {"name": name, "source": self._files.place(source), "origin": self._origin(name, source)}
        cells = [self._cell(cell) for cell in experiment.cells]
        return {
            "game": game | {"object": is_game_object(experiment)},
            **{name: getattr(experiment, name) for name in _PLAIN_FIELDS},
            "axes": list(experiment.axes),
            "document": plain(experiment.document),
            "default_settings": default_settings(experiment.game),
            "default_versions": {name: experiment.game.default_version(name) for name in experiment.game.policies},
            "course": self._course() if with_bots else None,
            "policies": self._policies.values,
            "cells": cells,
            "components": self._components.values,
            "pins": self._pins.values,
            "files": self._files.values,
        }

    def _course(self) -> dict[str, Any] | None:
        game = self._experiment.game
        bots = learned_bots(game, self._experiment.policies)
        places = {lesson: self._files.place(weights) for lesson, weights in bots.items()}
        return {"name": game._course.name, "bots": places} if game._course and bots else None

    def _origin(self, name: str, source: bytes | None) -> dict[str, Any] | None:
        """Where a user's file was read, and the data that it reads."""
        if source is None:
            return None
        file = as_user_file(name, source)
        data = None if file.data is None else {path: self._files.place(each) for path, each in file.data.items()}
        return {"path": file.path, "data": data}

    def _policy(self, spec: PolicySpec) -> dict[str, Any]:
        files = {name: self._files.place(content) for name, content in spec.files.items()}
        version = policy_version(self._experiment.game, spec)
        return {
            "name": spec.name,
            "version": version,
            "parameters": plain(spec.parameters),
            "files": files,
            "origin": self._origin(spec.name, spec.files.get("source")),
            "base": None if spec.base is None else self._place_policy(spec.base),
        }

    def _place_policy(self, spec: PolicySpec) -> int | None:
        place = self._policies.place(spec)
        if spec.instance is not None:
            self.instances[place] = spec.instance
        return place

    def _cell(self, cell: Cell) -> dict[str, Any]:
        policies = [self._place_policy(spec) for spec in cell.policies]
        return {
            "labels": dict(cell.labels),
            "settings": cell.setup.settings.model_dump(mode="json", exclude_unset=True),
            "policies": policies,
            "components": self._components.place(cell.setup.components),
            "pin": self._pins.place(cell.pin),
        }


def _changed_defaults(game: Game, stored: Mapping[str, Any]) -> dict[str, Any]:
    """A stored run keeps the defaults that it was played with."""
    return {name: stored[name] for name, value in default_settings(game).items() if stored.get(name, value) != value}


def _user_file(data: Mapping[str, Any], owner: Mapping[str, Any], place: int, folder: Path | None) -> UserFile:
    """The file of the game or policy `owner`."""
    files, origin = data["files"], owner["origin"]
    reads = origin["data"] and {path: base64.b64decode(files[at]) for path, at in origin["data"].items()}
    return UserFile(base64.b64decode(files[place]), origin["path"], reads, folder)


def _game_spec(data: Mapping[str, Any], folder: Path | None) -> GameSpec:
    game = data["game"]
    return GameSpec(game["name"], None if game["source"] is None else _user_file(data, game, game["source"], folder))


def stored_bots(data: Mapping[str, Any]) -> dict[str, bytes]:
    """The weights that `learned` played with, by lesson."""
    places = data["course"]["bots"] if data["course"] else {}
    return {lesson: base64.b64decode(data["files"][place]) for lesson, place in places.items()}


def decode_experiment(
    data: Mapping[str, Any], instances: Mapping[int, Any] | None = None, folder: Path | None = None
) -> Experiment:
    """This runs a user's game. If the data is from a results `folder`, the user is told when any of its code runs."""
    if data["game"]["object"]:
        raise InputError(
            f"game {data['game']['name']} was given as a Python object, which a run can neither store nor send. "
            "Put it in a file, and name it as file.py:Name."
        )
    game = load_game(_game_spec(data, folder)).with_policy_versions(data["default_versions"])
    model = game.components_model
    components = [model.model_validate(item) for item in data["components"]] if model else []
    defaults = _changed_defaults(game, data["default_settings"])

    def setup(item: Mapping[str, Any]) -> Setup:
        settings = game.settings_model.model_validate(defaults | item["settings"])
        return Setup(settings, None if item["components"] is None else components[item["components"]])

    setups = [setup(item) for item in data["cells"]]
    if data["course"]:
        game = game.with_course(Course(setups, data["seed"], stored_bots(data), data["course"]["name"]))
    return assemble_experiment(data, game, setups, instances, folder)


def assemble_experiment(
    data: Mapping[str, Any],
    game: Game,
    setups: Iterable[Setup],
    instances: Mapping[int, Any] | None = None,
    folder: Path | None = None,
) -> Experiment:
    """Decode all that does not need the game's code."""
    files = [base64.b64decode(text) for text in data["files"]]
    pins = [Pin(**item) for item in data["pins"]]
    policies: list[PolicySpec] = []
    for number, item in enumerate(data["policies"]):  # a base comes before the policy that has it
        own_files = {name: files[place] for name, place in item["files"].items()}
        if "source" in own_files:
            own_files["source"] = _user_file(data, item, item["files"]["source"], folder)
        base = None if item["base"] is None else policies[item["base"]]
        policies.append(PolicySpec(item["name"], item["parameters"], own_files, (instances or {}).get(number), base))

    def cell(item: Mapping[str, Any], setup: Setup) -> Cell:
        pin = None if item["pin"] is None else pins[item["pin"]]
        return Cell(setup, tuple(policies[place] for place in item["policies"]), item["labels"], pin)

    return Experiment(
        game_spec=_game_spec(data, folder),
        game=game,
        cells=tuple(map(cell, data["cells"], setups)),
        axes=tuple(data["axes"]),
        document=data["document"],
        **{name: data[name] for name in _PLAIN_FIELDS},
    )
