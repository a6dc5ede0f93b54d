"""Every figure on the page is the one that `run` and `compare` give, whatever was edited, chosen or pinned."""

import json
import random
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl
import pytest

import tembo_sim
from tembo_sim import analysis
from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.selection import as_experiment
from tembo_sim.engine.contract.policy import PolicySpec, short_hash
from tembo_sim.experiment.plan.fingerprints import games_keys
from tests.conftest import ROOT
from tests.workbench.client import MORE_ENERGY, SMALL

TOY = f"{ROOT / 'tests/toy_game.py'}:Toy"
GAME = """
from tembo_sim import gamekit as kit

BAR = int(open("bar.csv").read())

class Leap(kit.SimpleGame):
    outcomes = {"over": "it cleared the bar", "under": "it fell short"}
    cooperative = True
    compiled = False
    players = 1

    def moves(self):
        self.offer(self.leap, 0)
        self.offer(self.leap, 1)

    @kit.move
    def leap(self, effort):
        self.end("over" if self.roll() + effort >= BAR else "under")
"""
BOT = "def bot(view, moves):\n    return moves[0]\n"


def run(document, name=None):
    """Each document is played once in a test's folder."""
    folder = Path("runs", name or short_hash(json.dumps(document, default=str).encode()))
    return tembo_sim.load(folder) if folder.exists() else tembo_sim.run(document, folder, jobs=1, report=False)


def text(figure):
    return "{value} ({interval})".format_map(figure)


def check_side(shown, results, level):
    rows = results.games.filter(support=level).collect()
    (mean,) = analysis.pooled(results, "support").filter(support=level).rows(named=True)
    assert text(shown) == formatting.level(mean) and shown["turns"] == f"{rows['turns'].mean():.1f}"
    outcomes = results.experiment.game.outcomes
    assert shown["shares"] == pytest.approx([(rows["outcome"] == each.name).mean() for each in outcomes])


def change(row):
    return formatting.change(row["difference"], row["low"], row["high"], True, "")


def check_figures(shown, now, other):
    for row in shown["levels"]:
        check_side(row["now"], now, row["level"])
        check_side(row.get("against", row["now"]), other, row["level"])
        lost = now.games.filter(~pl.col("won"), support=row["level"]).group_by("end_column", "end_row").len()
        assert sorted(row["losses"]) == sorted([x, y, n / shown["deals"]] for x, y, n in lost.collect().rows())
    if shown["overall"]:
        figures = [shown["overall"], *(row["difference"] for row in shown["levels"])]
        assert list(map(text, figures)) == list(map(change, analysis.compare(other, now).rows(named=True)))


class Designer:
    """Acts at random, and keeps its own account of the documents that the two sides stand for."""

    def __init__(self, opened, file, seed):
        self.random, self.file = random.Random(seed), file
        self.saved = {"game": "tembo", "games": 8, "seed": 1, "sweep": {"support": "0..5"}}
        self.edits, self.chosen = {}, {"policy": "skilled", "journey": 1}
        self.pins, self.against = {}, None
        self.restart = partial(opened, None)
        self.bench = opened(json.dumps(self.document(self.saved), indent=1))

    def document(self, version):
        values = version | self.chosen
        settings = {name: values.pop(name) for name in ("journey", "start_energy", "players") if name in values}
        return values | {"settings": settings}

    def choose_a_table(self):
        self.chosen["policy"] = self.random.choice(sorted({"skilled", "family", "novice"} - {self.chosen["policy"]}))
        self.bench.set(policy=self.chosen["policy"])

    def choose_a_journey(self):
        self.chosen["journey"] = self.random.randint(1, 3)
        self.bench.set(journey=self.chosen["journey"])

    def change_a_setting(self):
        values = {self.random.choice(["start_energy", "players"]): self.random.randint(2, 4)}
        self.edits |= values
        self.bench.set(**values)

    def add_a_rule(self):
        rules = (self.saved | self.edits).get("components", {}).get("house_rules", [])
        self.edits["components"] = {"house_rules": [*rules, MORE_ENERGY["fields"]]}
        self.bench.make(MORE_ENERGY)

    def pin(self):
        self.bench.do("study/pin")
        self.against = self.bench.study["against"]["pin"]
        self.pins[self.against] = self.saved | self.edits

    def compare_with_another(self):
        self.against = self.random.choice([None, *self.pins])
        self.bench.do("study/compare_with", pin=self.against)

    def save_and_change_the_seed(self):
        self.bench.do("study/save")
        self.saved, self.edits = self.saved | self.edits | {"seed": self.saved["seed"] + 1}, {}
        self.file.write_text(json.dumps(self.document(self.saved), indent=1))

    def stop_and_start_again(self):
        self.bench = self.restart()


def test_random_edits_choices_and_pins_give_the_figures_of_run(opened, file):
    designer = Designer(opened, file, seed=1)
    acts = [act for name, act in vars(Designer).items() if not name.startswith(("_", "document"))] * 2
    designer.random.shuffle(acts)
    for act in [Designer.choose_a_table, *acts]:
        designer.bench.finished("figures")
        act(designer)
        now, other = designer.saved | designer.edits, designer.pins.get(designer.against, designer.saved)
        check_figures(designer.bench.finished("figures"), *(run(designer.document(each)) for each in (now, other)))


def test_a_pin_keeps_the_code_and_data_of_the_game_and_of_the_bot(opened, file):
    game, bot = file.with_name("game.py"), file.with_name("bot.py")
    game.write_text(GAME), bot.write_text(BOT), file.with_name("bar.csv").write_text("6")
    bench = opened("game: game.py:Leap\ngames: 40\npolicy: bot.py:bot\n")
    before = run(file, "before")
    bench.do("study/pin")

    def check(name):
        now, (shown,) = run(file, name), bench.finished("figures")["levels"]
        for side, results in (("now", now), ("against", before)):
            assert text(shown[side]) == formatting.level(analysis.pooled(results).row(0, named=True))
        gain = now.games.collect()["won"].mean() - before.games.collect()["won"].mean()
        assert float(shown["difference"]["value"]) == pytest.approx(100 * gain, abs=0.06) and gain > 0
        return shown

    bot.write_text(BOT.replace("[0]", "[-1]"))
    keener = check("keener")
    file.with_name("bar.csv").write_text("4\n")
    assert check("lower bar")["now"] != keener["now"]
    game.write_text(GAME.replace(">= BAR", ">= -BAR").replace('"under"', '"short"'))
    bench = opened(None)
    shown = check("lower")
    assert [name for name, _ in bench.finished("figures")["parts"]] == ["over", "short", "under"]
    assert shown["now"]["shares"] == [1, 0, 0] and shown["against"]["shares"][1] == 0 < shown["against"]["shares"][2]


def test_a_pin_keeps_a_table_that_is_edited_in_the_file_and_its_pinned_deal(opened):
    study = f"game: {TOY}\ngames: 30\npolicy: {{name: careful, mistakes: 0.1}}\npin: {{deal: 3}}\n"
    bench = opened(study)
    pinned = bench.finished("figures")["levels"][0]["now"]
    bench.do("study/pin")
    bench = opened(study.replace("0.1", "0.9").replace("deal: 3", "deal: 4"))
    assert bench.finished("figures")["levels"][0]["against"] == pinned
    assert "careful(mistakes=0.1)" in bench.study["against"]["note"]


@pytest.mark.parametrize("policy", ["careful", "[careful, random]"])
def test_a_pinned_deal_that_repeats_counts_as_compare_counts_it(opened, file, policy):
    bench = opened(f"game: {TOY}\ngames: 30\npolicy: {policy}\npin: {{deal: 3}}\n")
    before = run(file, "before")
    bench.set(goal=0)
    (shown,) = bench.finished("figures")["levels"]
    bench.do("study/save")
    assert text(shown["difference"]) == change(analysis.compare(before, run(file, "after")).row(0, named=True))


def test_a_study_that_names_no_code_runs_none_from_its_pins(opened, file):
    file.with_name("bot.py").write_text(BOT)
    opened(SMALL.replace("family", "bot.py:bot")).do("study/pin")
    bench = opened(SMALL.replace("family", "{name: family, mistakes: 0.1}"))
    assert bench.study["against"]["pin"] and "against" not in bench.finished("figures")["levels"][0]


def test_a_pin_of_the_release_before_opens_and_keeps_its_seed_from_then_on(opened, file):
    pin = {"name": "Pin 1", "game": "tembo", "settings": [{"support": 0, "start_energy": 2}], "components": {}}
    kept = file.with_name(".study.yaml.workbench") / "edits.json"
    kept.parent.mkdir()
    kept.write_text(json.dumps({"format": 1, "pins": [pin], "against": "Pin 1"}))
    expected = run({"game": "tembo", "games": 24, "policy": "family", "sweep": {"support": [0], "start_energy": [2]}})
    for study in (SMALL, SMALL + "seed: 2\n"):
        check_side(opened(study).finished("figures")["levels"][0]["against"], expected, 0)


@pytest.mark.parametrize(
    ("edit", "is_the_same"),
    [
        ({"description": "more", "games": 3}, True),
        ({"settings": {"goal": 20}}, True),
        ({"settings": {"goal": 21}}, False),
        ({"policy": "random"}, False),
        ({"policy": {"name": "careful", "never": "gamble"}}, False),
        ({"seed": 2}, False),
        ({"plays": 2}, False),
        ({"pin": 3}, False),
    ],
)
def test_a_run_carries_on_just_when_the_workbench_would_reuse_its_games(tmp_path, edit, is_the_same):
    document = {"game": TOY, "games": 2, "policy": "careful"}
    assert (games_keys(as_experiment(document)) == games_keys(as_experiment(document | edit))) == is_the_same
    tembo_sim.run(document, tmp_path, report=False)
    if is_the_same:
        tembo_sim.run(document | edit, tmp_path, report=False)
    else:
        with pytest.raises(tembo_sim.InputError, match="played differently"):
            tembo_sim.run(document | edit, tmp_path, report=False)


def test_weights_under_one_name_are_told_apart():
    experiment = as_experiment({"game": "tembo", "policy": "skilled"})
    (cell,), shipped = experiment.cells, experiment.game.policy("skilled").shipped_data()
    specs = (PolicySpec("skilled", {"weights": "w.npz"}, {"weights": shipped + end}) for end in (b"", b"\0"))
    assert len({games_keys(replace(experiment, cells=(replace(cell, policies=(spec,)),)))[0] for spec in specs}) == 2
