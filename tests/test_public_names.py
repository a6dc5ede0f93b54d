"""What is public is promised for ever, so nothing becomes so without a line in the manual."""

import inspect
import re
from pathlib import Path

import pytest
import typer

import tembo_sim
from tembo_sim import analysis, gamekit, policykit, report
from tembo_sim.cli.app import build_app
from tembo_sim.experiment.reading.experiments import KEYS
from tests.experiment.toys import TOY

MANUAL = " ".join(path.read_text(encoding="utf-8") for path in (Path(__file__).parents[1] / "docs").glob("*.md"))


def missing(names):
    return sorted(set(names) - set(re.findall(r"[\w-]+", MANUAL)))


def test_every_command_option_and_key_is_in_the_manual():
    commands = typer.main.get_command(build_app()).commands
    parameters = [parameter for command in commands.values() for parameter in command.params]
    options = [name for parameter in parameters for name in parameter.secondary_opts or parameter.opts]
    assert missing([*commands, *KEYS, *(name for name in options if name.startswith("-"))]) == []


@pytest.mark.parametrize("module", [tembo_sim, analysis, report], ids=lambda module: module.__name__)
def test_every_public_name_and_argument_is_in_the_manual(module):
    names = [name for name in module.__all__ if not name.startswith("describe_")]
    functions = filter(inspect.isfunction, (getattr(module, name) for name in names))
    assert missing([*names, *(name for function in functions for name in inspect.signature(function).parameters)]) == []


def test_every_name_in_the_kits_and_every_member_of_a_batch_is_in_the_manual():
    members = [name for name in dir(tembo_sim.Batch) if not name.startswith("_")]
    assert missing([*gamekit.__all__, *policykit.__all__, *members]) == []


def test_simulate_takes_the_same_keys_as_a_batch(tmp_path):
    (tmp_path / "easy.yaml").write_text("settings: {goal: 0, rounds: 3}")
    games = tembo_sim.simulate(TOY, 20, use=tmp_path / "easy.yaml", pin={"deal": 3}, jobs=1)
    assert games.select("won", "turns").unique().rows() == [(True, 3)]
    assert games["points"].n_unique() == 1
