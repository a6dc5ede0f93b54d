"""Commands are written so that cmd.exe runs them too: it knows only double quotes, and takes < and > for files."""

import re

import pytest
from typer.main import get_command

from tembo_sim.cli.app import build_app
from tests.test_manual_links import PAGES, ROOT

FILES = [*PAGES, *ROOT.glob("experiments/**/*.yaml"), *ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("tembo_sim/**/*.py")]
SINGLE_QUOTED = re.compile(r"(?:(?:tembo-sim|pip) [a-z]+(?: [\w./=-]+)*|--[a-z-]+) '[^'\n{]+'")
UNQUOTED_COMPARISON = re.compile(r"--(?:where|limit|measure) [a-z_(]+[<>]")


def test_the_manual_the_examples_and_the_messages_use_double_quotes():
    texts = {path: path.read_text(encoding="utf-8") for path in FILES}
    patterns = SINGLE_QUOTED, UNQUOTED_COMPARISON
    assert [(path, found) for path, text in texts.items() for each in patterns for found in each.findall(text)] == []


@pytest.mark.parametrize("name", get_command(build_app()).commands)
def test_help_uses_double_quotes_and_plain_brackets(name, command):
    status, text, _ = command(name, "--help")
    assert status == 0
    assert "Arguments:" in text or name == "schema"
    assert not re.search(r"\s'[^']+'|\\\[", text)
