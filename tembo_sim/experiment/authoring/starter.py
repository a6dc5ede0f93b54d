"""The folder that a designer starts from: a commented experiment, the components, an example policy and a log."""

import json
from importlib import resources
from pathlib import Path
from typing import Any

from tembo_sim.engine.contract.editing import STARTER_FILE
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.settings import bounds
from tembo_sim.experiment.authoring.catalogue import as_yaml
from tembo_sim.experiment.authoring.json_schema import experiment_schema
from tembo_sim.experiment.authoring.playtest_workbook import playtest_workbook
from tembo_sim.experiment.storage.folder import USUAL_NAME

EXPERIMENT_FILE = f"{USUAL_NAME}.yaml"
_SCHEMA_FILE = "experiment.schema.json"
_POLICY_FILE = "my_policy.py"
_LOG_FILE = "playtests.xlsx"

_HEAD = """\
# yaml-language-server: $schema={schema_file}
#
# See what will be played, and how long it will take:  tembo-sim check {file}
# Play it, and write a report:                         tembo-sim run {file}
# Look up a policy, a setting or a result column:      tembo-sim list {game}

game: {game}
description: My first experiment

games: 1000  # in each cell; four times as many halve the error
seed: 1  # the same seed deals the same games
# target_error: 1%  # stop a cell early, once its win rate is known this closely

# Who plays: {policies}. Or one of these:
#   policy: {{name: {policy}, mistakes: 0.1}}
{own_policy}policy: {policy}
"""
_USE = f"""
# The game's components, as files for you to edit.
use: [{STARTER_FILE}]
"""
_BODY = """
# The same in every cell. These are the defaults.
settings:
{settings}

# Each combination of these values is a cell. All the cells play the same deals, so they compare closely.
sweep:
{sweep}

# To measure a change, play it beside the unchanged game. Then: tembo-sim compare results/experiment
# variants:
#   base: {{}}
#   changed: {{{change}}}
"""
_POLICY = '''\
"""An example policy. To play it, write in {file}:

    policy: {policy_file}:MyPolicy

A policy file is code, and runs with your rights. Run only those that you trust.
"""

import random


class MyPolicy:
    """Plays like `{policy}`, but now and then takes the move that it ranks second."""

    def __init__(self, doubt=0.1):
        # Keywords become parameters: {{name: {policy_file}:MyPolicy, doubt: 0.3}}. They can be swept too.
        self.doubt = doubt

    def choose(self, view, moves):
        # `view` has what this seat knows, and `moves` the legal moves. Print them to look inside.
        ranked = sorted(moves, key=lambda move: move.score_by("{policy}"), reverse=True)
        if len(ranked) > 1 and random.random() < self.doubt:  # `random` is seeded for you, so runs repeat
            return ranked[1]
        return ranked[0]
'''


def _example_sweep(game: Game) -> dict[str, list[Any]]:
    """Three values of each of the game's main settings or, failing those, of the number of players."""
    choices = game.editor.choices(game.default_components())
    sweep: dict[str, list[Any]] = {}
    for name in (*game.always_recorded, "players"):
        if name == "players" and sweep:
            break
        limits = bounds(game.settings_model.model_fields[name])
        if name in choices:
            sweep[name] = list(choices[name])[:3]
        elif limits.keys() == {"ge", "le"}:
            sweep[name] = sorted({limits["ge"], (limits["ge"] + limits["le"]) // 2, limits["le"]})
    return sweep


def _can_rise(game: Game, name: str, default: Any) -> bool:
    try:
        return type(default) is int and default > 1 and game.setup(**{name: default + 1}) is not None
    except ValueError:
        return False


def _experiment_text(game: Game, has_components: bool) -> str:
    model = game.settings_model
    defaults, sweep = model.model_validate({}).resolved(), _example_sweep(game)
    fixed = {name: field for name, field in model.model_fields.items() if name not in sweep}
    shown = [name for name, field in fixed.items() if isinstance(field.default, int)][:6]
    steps = [name for name in fixed if name != "players" and _can_rise(game, name, defaults[name])]
    head = _HEAD.format(
        schema_file=_SCHEMA_FILE,
        file=EXPERIMENT_FILE,
        game=game.name,
        policies=", ".join(game.policies),
        policy=game.default_policy,
        own_policy=f"#   policy: {_POLICY_FILE}:MyPolicy\n" if game.has_decisions else "",
    )
    body = _BODY.format(
        settings="\n".join(f"  {name}: {as_yaml(defaults[name])}  # {fixed[name].description}" for name in shown),
        sweep="\n".join(f"  {name}: {as_yaml(values)}" for name, values in sweep.items()),
        change=f"{steps[0]}: {{add: 1}}" if steps else "",
    )
    return head + (_USE if has_components else "") + body


def _starter_files(game: Game) -> dict[str, str]:
    components = game.editor.starter_files(game.default_components())
    files = {EXPERIMENT_FILE: _experiment_text(game, bool(components)), **components}
    if game.has_decisions:
        files[_POLICY_FILE] = _POLICY.format(file=EXPERIMENT_FILE, policy_file=_POLICY_FILE, policy=game.default_policy)
    return files | {_SCHEMA_FILE: json.dumps(experiment_schema([game])) + "\n"}


def write_starter(game: Game, folder: Path) -> list[Path]:
    files = {name: text.encode() for name, text in _starter_files(game).items()}
    return _write_all(files | {_LOG_FILE: playtest_workbook(game)}, folder)


def write_new_game(folder: Path) -> list[Path]:
    """A small game of the user's own, and an experiment."""
    templates = resources.files(__package__).joinpath("new_game")
    names = ("game.py", EXPERIMENT_FILE)
    return _write_all({name: templates.joinpath(f"{name}.txt").read_bytes() for name in names}, folder)


def _write_all(contents: dict[str, bytes], folder: Path) -> list[Path]:
    """Write all the files or, if one of them is there already, none."""
    files = {folder / name: content for name, content in contents.items()}
    for path in files:
        if path.exists() or path.is_symlink():
            raise InputError(f"'{path}' is there already, so nothing was written. Choose another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"the folder '{folder}' cannot be made: {error.strerror}. Choose another.") from error
    for path, content in files.items():
        path.write_bytes(content)
    return list(files)
