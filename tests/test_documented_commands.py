"""The manual's examples work as they are printed."""

import re
import shlex

import pytest
from ruamel.yaml import YAML
from typer.main import get_command

import tembo_sim
from tembo_sim.cli.app import build_app
from tembo_sim.experiment.reading.experiments import build_experiment
from tests.public_surface import code_in
from tests.test_manual_links import PAGES, ROOT

FILES = [*PAGES, *ROOT.glob("experiments/**/*.yaml"), *ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("tembo_sim/**/*.py")]
SINGLE_QUOTED = re.compile(r"(?:(?:tembo-sim|pip) [a-z]+(?: [\w./=-]+)*|--[a-z-]+) '[^'\n{]+'")
UNQUOTED_COMPARISON = re.compile(r"--(?:where|limit|measure) [a-z_(]+[<>]")


def blocks(page, language):
    found = re.findall(r"```(\w*)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    return [text for kind, text in found if kind == language]


def test_each_command_line_can_be_parsed():
    commands = get_command(build_app()).commands
    lines = [
        line for page in PAGES for kind in ("", "console") for text in blocks(page, kind) for line in text.splitlines()
    ]
    typed = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("tembo-sim ")]
    assert len(typed) > 40
    for name, *arguments in typed:
        commands[name].make_context(name, arguments)


def test_each_option_that_the_manual_names_exists():
    commands = get_command(build_app()).commands.values()
    options = {name for each in commands for p in each.params for name in (*p.opts, *p.secondary_opts)}
    of_other_programs = {"--help", "--version", "--nthreads", "--records"}
    spans = [
        span for page in PAGES if page.name != "CHANGELOG.md" for span in code_in(page.read_text(encoding="utf-8"))
    ]
    named = {name for span in spans if span.startswith(("--", "tembo-sim")) for name in re.findall(r"--[a-z-]+", span)}
    assert named - options - of_other_programs == set()


# Other tests compare the YAML of editing.md with the files that it quotes.
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "yaml") and page.name != "editing.md"], ids=lambda page: page.name
)
def test_each_experiment_can_be_read(page):
    for text in blocks(page, "yaml"):
        assert build_experiment({"game": "tembo"} | YAML(typ="safe").load(text), ROOT / "experiments").cells


def test_the_python_example_for_results_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    small = {"game": "tembo", "games": 5, "policy": "random", "sweep": {"journey": [1, 5]}}
    tembo_sim.run(small, "results/quickstart", jobs=1, report=False, progress=False)
    (example,) = blocks(ROOT / "docs" / "results.md", "python")
    exec(example, {})
    assert (tmp_path / "stars.png").exists()


def test_the_manual_the_examples_and_the_messages_use_double_quotes():
    """cmd.exe knows only double quotes, and takes < and > for files."""
    texts = {path: path.read_text(encoding="utf-8") for path in FILES}
    patterns = SINGLE_QUOTED, UNQUOTED_COMPARISON
    assert [(path, found) for path, text in texts.items() for each in patterns for found in each.findall(text)] == []


@pytest.mark.parametrize("name", get_command(build_app()).commands)
def test_help_uses_double_quotes_and_plain_brackets(name, command):
    status, text, _ = command(name, "--help")
    assert status == 0
    assert "Arguments:" in text or name == "schema"
    assert not re.search(r"\s'[^']+'|\\\[", text)
