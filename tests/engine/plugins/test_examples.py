"""The policies in policies/, and those that the manual shows."""

import re
from pathlib import Path

import pytest

import tembo_sim

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "policies"
EASY = {"journey": 1, "support": 5, "jobs": 1}


def snippets():
    pages = (ROOT / "docs" / page for page in ("own-policies.md", "reference/policy-interface.md"))
    return re.findall(r"```python\n(.*?)```", "".join(page.read_text(encoding="utf-8") for page in pages), re.DOTALL)


@pytest.mark.parametrize("name", ["linear.py:Linear", "forager.py:forager"])
def test_an_example_wins_games_that_random_play_never_does(name):
    assert tembo_sim.simulate("tembo", 300, policy=f"{EXAMPLES / name}", **EASY)["won"].mean() > 0.1


def test_lion_shy_is_skilled_until_it_minds_the_lions():
    def games(policy):
        return tembo_sim.simulate("tembo", 4, policy=policy, **EASY).drop("policy").rows()

    shy = f"{EXAMPLES / 'lion_shy.py'}:LionShy"
    assert games({"name": shy, "berth": -1}) == games("skilled") != games(shy)


@pytest.mark.parametrize("code", [code for code in snippets() if "ungry" in code], ids=["plain", "vector", "compiled"])
def test_the_manual_s_policies_play(code):
    defined = {}
    exec(code, defined)
    games = tembo_sim.simulate("tembo", 3, policy=defined.get("hungry", defined.get("Hungry")), **EASY)
    assert games["trees_eaten"].sum() > 0


def test_the_manual_s_loops_run(capsys):
    batch, gym = (code for code in snippets() if "Batch(" in code or "gymnasium.make" in code)
    defined = {"tembo_sim": tembo_sim}
    exec(batch.replace("games=1000", "games=10") + gym, defined)
    assert "starved" in capsys.readouterr().out
    assert defined["observation"] in defined["env"].observation_space


def test_list_names_the_features(command):
    listed = command("list", "tembo", "features").out
    assert all(name in listed for name in ("Move features of tembo", "way_gained", "rested[4]"))
