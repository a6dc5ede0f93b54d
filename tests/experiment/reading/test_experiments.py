"""What an experiment file means."""

import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicyParameters, PolicySpec
from tembo_sim.experiment.reading import (
    build_experiment,
    read_experiment,
    read_policy,
    read_setting,
    read_values,
    write_experiment,
)
from tembo_sim.games import builtin_game
from tests.facts import says
from tests.toy_game import Careful, Toy

ROOT = Path(__file__).parents[3]
BOT = "class Bot:\n    def __init__(self, care=1): ...\n    def choose(self, view, moves): return moves[0]\n"


def values(experiment, name):
    return [cell.setup.settings.resolved()[name] for cell in experiment.cells]


def labels(experiment):
    return [tuple(cell.labels.values()) for cell in experiment.cells]


def test_a_game_alone_is_one_cell_of_defaults(read):
    experiment = read("")
    assert (experiment.name, experiment.games, experiment.seed, experiment.axes) == ("e", 10_000, 1, ())
    assert [spec.name for cell in experiment.cells for spec in cell.policies] == [experiment.game.default_policy]


def test_run_options(read):
    experiment = read("games: 1e6\nseed: 0\nplays: 3\ntarget_error: 0.5%\nkeep_moves: All\ndescription: 2024")
    assert (experiment.games, experiment.seed, experiment.plays) == (1_000_000, 0, 3)
    assert (experiment.target_error, experiment.keep_moves, experiment.description) == (0.005, "all", "2024")


def test_cells_are_every_combination_with_the_last_axis_fastest(read):
    experiment = read("settings: {players: 2}\nsweep:\n  journey: [1..2, A]\n  support: [0, 5]")
    assert experiment.axes == ("journey", "support")
    assert labels(experiment) == [("1", 0), ("1", 5), ("2", 0), ("2", 5), ("A", 0), ("A", 5)]
    assert list(zip(values(experiment, "journey"), values(experiment, "support"), strict=True)) == labels(experiment)
    assert set(values(experiment, "players")) == {2}


@pytest.mark.parametrize(
    ("axis", "expected"),
    [
        *((text, [1, 2, 3]) for text in ("1..3", "1-3", "1 \u2013 3", "1 to 3", "1\u20263", "[1..3]", "1, 2, 3")),
        ("0..5 step 2", [0, 2, 4]),
        ("[0, 3-5]", [0, 3, 4, 5]),
        ("4", [4]),
    ],
)
def test_ways_to_write_an_axis(read, axis, expected):
    assert values(read(f"sweep:\n  support: {axis}"), "support") == expected


def test_a_list_in_settings_is_one_value_and_a_list_of_lists_an_axis(read):
    assert values(read("settings: {facing: [n, N, s]}"), "facing") == [["N", "N", "S"]]
    assert labels(read("sweep: {facing: [[N, N, N], [N, E, S]]}")) == [("[N, N, N]",), ("[N, E, S]",)]


def test_a_relative_change_starts_from_the_value_in_force_in_each_cell(read):
    experiment = read("sweep: {players: [2, 4]}\nvariants:\n  base:\n  easy: {start_energy: {add: 2}}")
    assert labels(experiment) == [(2, "base"), (2, "easy"), (4, "base"), (4, "easy")]
    assert values(experiment, "start_energy") == [9, 11, 6, 8]


def test_settings_need_fit_together_only_after_relative_changes(read):
    experiment = read("settings: {start_energy: 20, max_energy: {multiply: 2}, rested: {subtract: 1}}")
    assert (values(experiment, "max_energy"), values(experiment, "rested")) == ([24], [2])


def test_relative_changes_can_be_swept(read):
    experiment = read("sweep: {start_energy: [{add: -1}, {add: 1}]}")
    assert (labels(experiment), values(experiment, "start_energy")) == ([("-1",), ("+1",)], [6, 8])


def test_a_variant_that_shifts_a_swept_setting_keeps_the_swept_label_and_says_so(read):
    experiment = read("sweep: {support: [2]}\nvariants: [{name: more, settings: {support: {add: 1}}}]")
    assert (labels(experiment), values(experiment, "support")) == ([(2, "more")], [3])
    assert "before this change" in experiment.notices[0]


def test_layers_apply_in_order_and_a_shared_file_only_once(read, write):
    write(
        "kit/a.yaml", "settings: {rested: {add: 1}}\ncomponents: {house_rules: [{when: landmark, effect: calm_lions}]}"
    )
    write("kit/b.yaml", "use: a.yaml\nsettings: {water_gain: 1, support: 1}")
    experiment = read(
        "use: [kit/a.yaml, kit/b.yaml]\nsettings: {water_gain: 5}\n"
        "variants:\n  base: {}\n  thin: {water_gain: {add: 1}, components: {cards: {drop: [17]}}}"
    )
    assert [values(experiment, name) for name in ("rested", "water_gain", "support")] == [[4, 4], [5, 6], [1, 1]]
    components = [cell.setup.components for cell in experiment.cells]
    assert [(len(one.cards), len(one.house_rules)) for one in components] == [(50, 1), (49, 1)]


def test_aliases_and_merges(read):
    experiment = read("variants:\n  a: &a {support: 2, rested: 1}\n  b: {<<: *a, rested: 2}")
    assert (values(experiment, "support"), values(experiment, "rested")) == ([2, 2], [1, 2])


@pytest.mark.parametrize("key", ["mistakes", "policy_mistakes", "policy.mistakes"])
def test_a_policy_parameter_is_an_axis(read, key):
    experiment = read(f"policy: {{name: random, never: Tokens}}\nsweep:\n  {key}: 0..0.3 step 0.1")
    assert (experiment.axes, labels(experiment)) == (("policy_mistakes",), [(0.0,), (0.1,), (0.2,), (0.3,)])
    assert experiment.cells[3].policies[0].parameters == {"never": ("tokens",), "mistakes": 0.3}


def test_swept_policies_with_their_own_values_and_a_mixed_team(read):
    experiment = read("sweep:\n  policy: [random, {name: ismcts, simulations: [5, 9]}, [random, ismcts, random]]")
    expected = ["random", "ismcts(simulations=5)", "ismcts(simulations=9)", "random, ismcts, random"]
    assert [cell.labels["policy"] for cell in experiment.cells] == expected
    assert [len(cell.policies) for cell in experiment.cells] == [1, 1, 1, 3]


def test_files_are_relative_to_the_file_that_names_them(write):
    write("étude 1/bots/bot.py", BOT)
    write("étude 1/bots/fitted.yaml", "name: bot.py:Bot\nparameters: {care: 2}\nmistakes: 12%")
    path = write("étude 1/e.yaml", "game: tembo\npolicy: {name: bots\\fitted.yaml, care: 3}")
    (spec,) = read_experiment(path).cells[0].policies
    assert spec == PolicySpec("bots/bot.py:Bot", {"care": 3, "mistakes": 0.12}, {"source": BOT.encode()})


def test_a_weights_file_stands_for_the_trained_policy(write):
    class Parameters(PolicyParameters):
        weights: str | None = None

    class Learned(Careful):
        parameters_model = Parameters
        file_parameters = ("weights",)

    class Trainable(Toy):
        trainer = SimpleNamespace(policy="learned", parameter="weights", suffix=".npz")

        def own_policies(self):
            return {"learned": Learned()}

    write("mine.npz", b"123")
    expected = (PolicySpec("learned", {"weights": "mine.npz"}, {"weights": b"123"}),)
    assert read_policy(Trainable(), "mine.npz") == expected
    assert read_policy(Trainable(), {"name": "learned", "weights": "mine.npz"}) == expected


def test_a_users_game(write):
    write("toy.py", (ROOT / "tests/toy_game.py").read_bytes())
    experiment = read_experiment(write("e.yaml", "game: toy.py:Toy\nsweep: {goal: [5, 6]}"))
    assert (experiment.game.name, values(experiment, "goal")) == ("toy", [5, 6])


def test_python_data_and_objects():
    class Bot:
        def choose(self, view, moves):
            return moves[0]

    sweep = {"policy": [Bot(), Bot()], "support": np.arange(1), "journey": range(4, 5)}
    assert labels(build_experiment({"game": "tembo", "sweep": sweep})) == [("Bot", 0, "4"), ("Bot#2", 0, "4")]


def test_overrides(read):
    experiment = read(
        "settings: {players: 2, rested: 1}\nsweep: {Support: 0..5}",
        *("support=3", "players=4", "games=1,000", "policy=random", "policy.mistakes=0.5", "sweep.rested=2..3"),
    )
    assert (labels(experiment), values(experiment, "players"), experiment.games) == ([(3, 2), (3, 3)], [4, 4], 1000)
    assert experiment.cells[0].policies[0].label == "random(mistakes=0.5)"


def test_an_overridden_parameter_reaches_the_policies_of_variants(read):
    experiment = read("policy: random\nvariants: {a: {}, b: {policy: ismcts}}", "mistakes=0.5")
    assert [cell.policies[0].label for cell in experiment.cells] == ["random(mistakes=0.5)", "ismcts(mistakes=0.5)"]


def test_json_is_an_experiment_too(write):
    path = write("e.json", json.dumps({"game": "tembo", "description": "\N{ELEPHANT}"}, indent="\t"))
    assert read_experiment(path).description == "\N{ELEPHANT}"


def test_a_pinned_deal_is_that_deal_in_every_game(read):
    (cell,) = read("seed: 4\npin: {deal: 17}").cells
    game = builtin_game("tembo")
    summary = game.notation.deal_summary
    pinned, free = Match(game, cell.setup, cell.pin), Match(game, cell.setup)
    assert summary(pinned.deal(4, 0)) == summary(free.deal(4, 17)) != summary(free.deal(4, 0))


def test_a_pinned_record_brings_its_settings_and_position(read, refusal, write):
    lines = (ROOT / "tests/data/tembo-examples.jsonl").read_text().splitlines()
    write("games.jsonl", "\n".join(lines))
    record = json.loads(lines[3])
    experiment = read("pin: {record: games.jsonl, number: 4, moves: 5, reshuffle: yes}")
    (cell,) = experiment.cells
    assert {name: values(experiment, name)[0] for name in record["settings"]} == record["settings"]
    position = Match(experiment.game, cell.setup, cell.pin).deal(1, 0)
    assert experiment.game.notation.state_summary(position) == record["moves"][5]["state"]
    assert "holds 12 game records" in refusal("pin: {record: games.jsonl, number: 13}")
    assert says(refusal("pin: {record: games.jsonl, moves: 999}"), "line 2: ... record ... not fit")
    assert "is over" in refusal(f"pin: {{record: games.jsonl, number: 4, moves: {len(record['moves'])}}}")


def test_a_written_document_reads_back_from_another_folder(read, write):
    write("bot.py", BOT)
    write("kit.yaml", "components: {cards: {drop: [17]}}")
    first = read("description: 'a: #b'\nuse: kit.yaml\npolicy: bot.py:Bot\nsweep: {journey: 1-2}", "games=7")
    path = write_experiment(first.document, "out/tuned.yaml", "one\ntwo")
    assert path.read_text().startswith("# one\n# two\ngame: tembo\n") and "../bot.py:Bot" in path.read_text()
    second = read_experiment(path)
    assert second.document == first.document
    assert [cell.setup for cell in second.cells] == [cell.setup for cell in first.cells]


def test_single_settings_for_other_commands():
    game = builtin_game("tembo")
    assert read_setting(game, "Start energy", "20") == 20  # above max_energy, which is not for it to judge
    assert read_setting(game, "players", "3 players") == 3
    assert read_values(game, "journey", "1..3, b") == ["1", "2", "3", "B"]


def test_a_large_grid_is_read_without_compiling_or_heavy_imports(write):
    write("e.yaml", "game: tembo\nsweep: {journey: 1..10, elephants: 11..20, start_energy: 1..10, double_cost: 1..10}")
    script = (
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "from tembo_sim.engine.jit.compiling import Entry; Entry._compiled = None\n"
        "from tembo_sim.experiment.reading import read_experiment\n"
        "print(len(read_experiment('e.yaml').cells), {'polars', 'pandas', 'scipy.stats', 'openpyxl'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "10000 set()"
