"""Edits, the figures that follow them, and the files that stay the truth."""

import json
import re
import shutil

import polars as pl
import pytest

import tembo_sim
from tembo_sim import analysis
from tembo_sim.analysis.core.formatting import amount, change
from tembo_sim.experiment.reading import read_experiment
from tembo_sim.games import builtin_game
from tests.conftest import ROOT
from tests.experiment.toys import TOY
from tests.facts import says
from tests.processes import wait_until
from tests.workbench.client import LIONESS_UP, MORE_ENERGY, SMALL, painted

PUBLISHED = builtin_game("tembo").default_components()
CARD_TABLE = "id,deck,face,footprint\n" + "".join(f"{c.id},{c.deck},{c.face},{c.footprint}\n" for c in PUBLISHED.cards)


def setups(file):
    return [cell.setup for cell in read_experiment(file).cells]


def card_face(bench, number):
    return next(card["face"] for card in bench.study["forms"]["cards"]["cards"] if card["id"] == number)


def clashes(bench):
    return {row["what"]: (row["mine"], row["theirs"]) for row in bench.study["clashes"]}


def effects(file):
    return [rule.effect for rule in setups(file)[0].components.house_rules]


def remove(place):
    return {"panel": "rules", "kind": "remove", "place": place}


def test_the_figures_are_those_of_the_saved_file_and_of_compare(opened, file, command):
    command("init", "start")
    shutil.copytree("start", ".", dirs_exist_ok=True)
    text = (file.parent / "experiment.yaml").read_text().replace("games: 1000", "games: 30")
    bench = opened(text)
    bench.set(journey="7", policy="family")
    before = tembo_sim.simulate("tembo", games=30, journey=7, support=2, policy="family")
    for gesture in (LIONESS_UP, MORE_ENERGY, painted(20)):
        bench.make(gesture)
    bench.set(double_cost="3")
    shown = bench.finished("figures")["levels"]
    bench.do("study/save")

    assert set(re.findall("#.*", text)) <= set(re.findall("#.*", file.read_text()))
    games = tembo_sim.run(file, "out", report=False).games.filter(journey="7").collect().sort("deal")
    for (support,), rows in games.partition_by("support", as_dict=True).items():
        shares = [(rows["outcome"] == outcome.name).mean() for outcome in builtin_game("tembo").outcomes]
        assert shown[support]["now"]["shares"] == pytest.approx(shares)
        lost = rows.filter(~pl.col("won")).group_by("end_column", "end_row").len()
        assert sorted(shown[support]["losses"]) == sorted([x, y, count / 30] for x, y, count in lost.rows())
    assert [row["level"] for row in shown] == list(range(6))
    assert shown[2]["against"]["value"] == amount(before["won"].mean(), True)
    assert float(shown[2]["difference"]["value"]) == pytest.approx(
        100 * (games.filter(support=2)["won"].mean() - before["won"].mean()), abs=0.06
    )
    assert bench.study["is_saved"] and "against" not in bench.finished("figures")["levels"][0]


def test_the_interval_of_a_difference_is_that_of_compare(opened):
    bench = opened()
    bench.set(start_energy=3)
    variants = {"game": "tembo", "games": 24, "policy": "family", "variants": {"a": {}, "b": {"start_energy": 3}}}
    row = analysis.compare(tembo_sim.run(variants, "out", report=False)).row(0, named=True)
    shown = bench.finished("figures")["levels"][0]["difference"]
    assert "{value} ({interval})".format_map(shown) == change(row["difference"], row["low"], row["high"], True, "")


@pytest.mark.parametrize(
    "components",
    [
        "components:\n  cards: cards.csv  # mine\n  house_rules:\n    - {when: double, effect: cost 4}\n",
        "components: more.yaml  # mine\n",
        "components:\n  cards: {file: cards.csv}\n  house_rules: {when: double, effect: cost 4}\n",
        "components: {house_rules: {add: [{when: double, effect: cost 4}]}, journeys: {Journey 1: {stars: 3}}}\n",
        "variants:\n  - {name: a, components: more.yaml}\n",
    ],
)
def test_edits_are_saved_beside_components_in_any_form(opened, file, components):
    (file.parent / "cards.csv").write_text(CARD_TABLE)
    (file.parent / "more.yaml").write_text("cards: cards.csv\nhouse_rules: [{when: double, effect: cost 4}]\n")
    bench = opened(SMALL + components)
    for gesture in (painted(20), MORE_ENERGY, LIONESS_UP):
        bench.make(gesture)
        bench.do("study/save")
    (saved,) = (setup.components for setup in setups(file))
    assert (saved.cards[20].face, saved.journeys["1"].lioness) == ("www/www/www", (5, 5))
    assert [rule.effect for rule in saved.house_rules] == ["cost 4", "gain_energy 2"]
    assert set(re.findall(r"\w+\.\w+|# mine", components)) <= set(re.findall(r"\w+\.\w+|# mine", file.read_text()))
    bench.make({"panel": "rules", "kind": "remove", "place": 0})
    bench.do("study/save")
    assert [rule.effect for rule in setups(file)[0].components.house_rules] == ["gain_energy 2"]


def test_an_edit_goes_into_the_variant_on_show_and_a_map_into_all(opened, file):
    bench = opened(SMALL + "variants:\n  base: {}\n  easy: {start_energy: {add: 2}}\n")
    bench.do("study/look_at", axis="variant", place=1)
    bench.set(start_energy=4)
    bench.set(journey=2)
    bench.make(MORE_ENERGY)
    bench.do("study/save")
    found = [(s.settings.journey, s.settings.start_energy, len(s.components.house_rules)) for s in setups(file)]
    assert found == [("2", None, 0), ("2", 4, 1)]


def test_a_file_is_saved_in_its_own_encoding_and_a_typed_name_is_kept(opened, file):
    content = f"# Слоны идут\n{SMALL}".replace("\n", "\r\n").encode("cp1251")
    file.write_bytes(content)
    bench = opened(None)
    assert "not UTF-8" in bench.study["notices"][0]
    bench.make({"panel": "map", "kind": "copy", "name": "Река"})
    bench.do("study/save")
    assert file.read_bytes().startswith(content) and setups(file)[0].settings.journey == "Река"


def test_undo_redo_and_putting_back_leave_no_trace(opened):
    bench = opened()
    bench.set(double_cost=3)
    bench.make(LIONESS_UP)
    bench.do("study/go", steps=-1)
    assert bench.study["changes"] == ["Sets double cost to 3."]
    bench.do("study/go", steps=1)
    bench.make(LIONESS_UP | {"by": [0, 1]})
    bench.set(double_cost=" ")
    assert (bench.study["changes"], bench.study["is_saved"]) == ([], True)


@pytest.mark.parametrize(
    ("action", "arguments", "problem"),
    [
        ("set", {"values": {"start_energy": "20"}}, "cannot be above max_energy"),
        ("set", {"values": {"players": "many"}}, "Players must be"),
        ("set", {"values": {"facing": "[N, E"}}, "not closed"),
        ("set", {"values": {"policy": "bot.py:Bot"}}, "no policy"),
        ("make", {"gesture": LIONESS_UP | {"by": [3, 0]}}, "must start on a numbered board"),
        ("make", {"gesture": LIONESS_UP | {"thing": "board 3", "by": [1, 0]}}, "overlap"),
        ("make", {"gesture": LIONESS_UP | {"thing": "board 3", "by": [-2, -3]}}, "out of reach"),
        ("make", {"gesture": LIONESS_UP | {"thing": "Start", "by": [0, 4]}}, "free side of a board"),
        ("make", {"gesture": {"panel": "map", "kind": "add", "thing": "board"}}, "boards"),
        ("make", {"gesture": {"panel": "map", "kind": "copy", "name": "journey 2"}}, "no journey has yet"),
        ("make", {"gesture": LIONESS_UP | {"kind": "remove"}}, "a board or the lion"),
        ("make", {"gesture": painted(20, "Goo/ooo/ooo")}, "a tree is two spaces"),
        ("make", {"gesture": MORE_ENERGY | {"fields": {"effect": "gain_energy 2"}}}, "`when`"),
    ],
)
def test_an_impossible_edit_is_explained_and_changes_nothing(opened, action, arguments, problem):
    bench = opened()
    answer = bench.ask(f"study/{action}", **arguments)["problem"]
    assert problem in answer and "study.yaml" not in answer
    assert not bench.study["can_undo"]


def test_a_copied_map_is_compared_with_the_files_own(opened, file):
    bench = opened()
    bench.make({"panel": "map", "kind": "copy", "name": "My way: #1"})
    bench.make({"panel": "map", "kind": "remove", "thing": "board 3"})
    bench.make(LIONESS_UP | {"thing": "Destination", "by": [1, 1]})
    assert says(bench.study["against"]["note"], "unedited ... journey 1")
    bench.do("study/save")
    (setup,) = setups(file)
    assert setup.components.journeys["1"] == PUBLISHED.journeys["1"]
    assert setup.components.journeys[setup.settings.journey].map.split()[:2] == ["....11D", "....11D"]


def test_both_sides_follow_the_sweep_whatever_was_copied_and_a_pin_says_if_it_cannot(opened):
    bench = opened(SMALL + "sweep: {players: [2, 3], journey: [1, 2]}\n")
    bench.set(journey=5)
    bench.make({"panel": "map", "kind": "copy", "name": "mine"})
    bench.set(players=4)
    assert says(bench.study["against"]["note"], "unedited ... journey 5")
    bench.set(journey=2)
    assert bench.study["against"]["note"] == ""
    assert all(level["against"] == level["now"] for level in bench.finished("figures")["levels"])
    bench.do("study/pin")
    bench.set(players=2)
    assert bench.study["against"]["note"] == "Pin 1 is played with players 4."


def test_a_map_chosen_for_one_variant_leaves_that_of_the_others(opened, file):
    bench = opened(SMALL + "variants: {a: {players: 2}, b: {journey: 2}}\n")
    bench.set(journey=3)
    bench.do("study/look_at", axis="variant", place=1)
    bench.set(journey=4)
    file.chmod(0o600)
    bench.do("study/save")
    assert [setup.settings.journey for setup in setups(file)] == ["3", "4"]
    assert file.stat().st_mode & 0o777 == 0o600


def test_an_edited_setting_that_the_file_comes_to_sweep_can_be_given_up_alone(opened, file):
    bench = opened()
    bench.set(players=4)
    bench.set(double_cost=3)
    file.write_text(SMALL + "sweep: {players: [3, 2]}\n")
    bench.do("study/settle_clashes", keep_mine=False)
    assert (bench.study["problem"], bench.study["changes"]) == ("", ["Sets double cost to 3."])


def test_a_change_outside_shows_up_and_is_never_overwritten(opened, file):
    table = file.parent / "cards.csv"
    table.write_text(CARD_TABLE)
    text = SMALL + "components: {cards: cards.csv}\n"
    bench = opened(text)
    bench.set(double_cost=3)
    bench.make(painted(20))
    revision = bench.study["revision"]

    file.write_text(text + "settings: {players: 2}  # from outside\n")
    assert "changed" in bench.ask("study/save", revision=revision)["problem"]
    assert (bench.setting("players"), bench.setting("double_cost"), bench.study["clashes"]) == ("2", "3", [])

    table.write_text(re.sub(r"(?m)^(2[01],I),[^,]+", r"\1,xxx/xxx/xxx", CARD_TABLE) + "\n")
    assert (card_face(bench, 21), clashes(bench)["cards 20, face"]) == ("xxx/xxx/xxx", ("www/www/www", "xxx/xxx/xxx"))
    assert "first choose" in bench.ask("study/save")["problem"].lower()
    bench.do("study/settle_clashes", keep_mine=False)
    assert card_face(bench, 20) == "xxx/xxx/xxx"
    bench.do("study/go", steps=-1)
    bench.do("study/settle_clashes", keep_mine=True)
    bench.do("study/save")
    (setup,) = setups(file)
    assert [card.face for card in setup.components.cards[20:22]] == ["www/www/www", "xxx/xxx/xxx"]
    assert (setup.settings.players, setup.settings.double_cost) == (2, 3) and "# from outside" in file.read_text()


def test_a_saved_edit_overrides_only_its_field_and_says_so(opened, file, command):
    table = file.parent / "cards.csv"
    table.write_text(CARD_TABLE)
    (file.parent / "kit.yaml").write_text("components: {cards: cards.csv}\nsettings: {double_cost: 4}\n")
    bench = opened(SMALL + "use: kit.yaml\n")
    bench.make({"panel": "cards", "id": 20, "face": "www/www/www"})
    bench.set(double_cost=3)
    assert bench.study["notices"] == []
    assert not any("study.yaml" in note for note in bench.study["notes"])  # it has no such lines yet
    bench.do("study/save")
    table.write_text(re.sub(r"(?m)^20,I,[^,]+", "20,II,xxx/xxx/xxx", CARD_TABLE))
    card, notices = setups(file)[0].components.cards[20], bench.study["notices"]
    assert (card.deck, card.face) == ("II", "www/www/www")
    setting, face = notices
    assert all(part in setting for part in ("study.yaml, line 6", "3 here, not 4", "kit.yaml, line 2"))
    assert all(part in face for part in ("card 20", "www/www/www", "xxx/xxx/xxx", "cards.csv, row 22"))
    assert face in command("check", file, "--no-time").err
    assert read_experiment(file, ["double_cost=1"]).notices == (face,)


def test_removing_a_rule_leaves_the_others_to_their_own_file(opened, file):
    kit = file.parent / "kit.yaml"
    rules = ["{when: double, effect: cost 4}", "{name: dry, effect: water_gain = 1}", "{when: landmark, effect: calm}"]
    text = "components:\n  house_rules:\n" + "".join(f"    - {rule}\n" for rule in rules)
    kit.write_text(text)
    own = (
        "components:\n  house_rules:\n  - {when: tree, effect: calm}  # one\n  - {when:  card, effect: nothing} # two\n"
    )
    bench = opened(f"{SMALL}use: kit.yaml\n{own}")
    for place in (3, 1, 0):
        bench.make(remove(place))
    assert "already" in bench.ask("study/make", gesture=remove(2))["problem"]
    kit.write_text(text := text.replace("calm", "gain_energy 2"))
    bench.do("study/save")
    assert effects(file) == ["gain_energy 2", "nothing"]
    assert (
        "tree" not in file.read_text()
        and "# one" in file.read_text()
        and "card, effect: nothing} # two" in file.read_text()
    )
    (notice,) = bench.study["notices"]
    assert "dry" in notice and "kit.yaml, line 4" in notice
    kit.write_text(text.replace("cost 4", "cost 3"))
    assert "no house rule like this one" in bench.study["problem"]


@pytest.mark.parametrize("place", range(3))
def test_of_two_rules_that_are_alike_the_one_that_was_chosen_goes(opened, file, place):
    rules = ["cost 4", "nothing", "cost 4"]
    bench = opened(SMALL + f"components: {{house_rules: {[{'when': 'double', 'effect': each} for each in rules]}}}\n")
    bench.make(remove(place))
    bench.do("study/save")
    assert effects(file) == rules[:place] + rules[place + 1 :]


def test_rules_that_replace_those_of_another_file_say_so(file):
    (file.parent / "kit.yaml").write_text("components: {house_rules: [{when: double, effect: cost 4}]}")
    file.write_text(SMALL + "use: kit.yaml\ncomponents: {house_rules: {replace: []}}\n")
    (notice,) = read_experiment(file).notices
    assert "cost 4" in notice and "kit.yaml, line 1" in notice


@pytest.mark.parametrize("typed", ["1, 2, 3", "1..2, 3", "Journey 1,2,3", "1-3", "[1, 2..3]"])
def test_a_sweep_can_be_added_to_however_it_is_typed(opened, file, typed):
    bench = opened(SMALL + f"sweep:\n  journey: {typed}  # mine\n")
    bench.set(journey=7)
    bench.do("study/sweep_what_is_on_show")
    bench.do("study/save")
    assert [setup.settings.journey for setup in setups(file)] == ["1", "2", "3", "7"] and "# mine" in file.read_text()


def test_editing_goes_on_when_the_file_gains_variants(opened, file):
    bench = opened()
    bench.make(LIONESS_UP)
    bench.make(MORE_ENERGY)
    file.write_text(SMALL + "variants:\n  a: {components: {house_rules: [{when: double, effect: cost 4}]}}\n  b: {}\n")
    bench.make(LIONESS_UP | {"by": [-1, 0]})
    assert [change.startswith("Variant a") for change in bench.study["changes"]] == [False, False, True]
    bench.do("study/settle_clashes", keep_mine=True)
    bench.do("study/save")
    found = [(each.components.journeys["1"].lioness, len(each.components.house_rules)) for each in setups(file)]
    assert found == [((4, 5), 2), ((5, 5), 1)]


def test_an_edit_that_no_longer_fits_can_be_given_up_alone(opened, file):
    bench = opened()
    bench.set(max_energy=20)
    bench.set(start_energy=15)
    bench.make(painted(20))
    file.write_text(SMALL + "components: {cards: {drop: 20}}\n")
    assert bench.study["misfits"] == ["cards 20"]
    bench.do("study/discard_misfits")
    assert (bench.study["problem"], len(bench.study["changes"])) == ("", 2)


def test_unsaved_edits_that_a_release_stored_open_whole(opened, file):
    stored, folder = ROOT / "tests/data/37ce1cb/unsaved-edits", file.parent / ".study.yaml.workbench"
    shutil.copytree(stored, file.parent, dirs_exist_ok=True)
    folder.mkdir()
    shutil.move("edits.json", folder)
    bench = opened(None)
    study = bench.study
    assert study["changes"] == json.loads((stored / "changes.json").read_text())
    assert (study["clashes"], study["against"]["pins"], study["can_undo"]) == ([], ["Pin 1"], True)
    bench.do("study/go", steps=1)
    assert bench.setting("players") == "2"
    bench.do("study/go", steps=-1)
    bench.do("study/save")
    assert setups(file) == setups(file.with_name("saved.yaml"))


def test_a_broken_file_is_named_with_its_line_and_loses_no_edit(opened, file):
    bench = opened()
    bench.set(double_cost=3)
    file.write_text(SMALL + "use: [later.yaml]\n")
    assert "study.yaml, line 4" in bench.study["problem"]
    assert "problem" in bench.ask("study/save")
    (file.parent / "later.yaml").write_text("settings: {players: 2}\n")
    assert (bench.study["problem"], bench.setting("players"), bench.setting("double_cost")) == ("", "2", "3")


def test_unsaved_work_and_pins_survive_a_restart_and_a_pin_outlives_its_files(opened, file):
    bench = opened()
    bench.make(MORE_ENERGY)
    pinned = bench.finished("figures")["levels"][0]["now"]
    bench.do("study/pin")
    bench.set(start_energy=2)
    bench = opened(SMALL + "settings: {double_cost: 12}\n")
    assert len(bench.study["changes"]) == 2 and bench.study["can_undo"]
    assert bench.finished("figures")["levels"][0]["against"] == pinned


def test_suggestions_come_from_tune_and_design_and_can_be_adopted(opened, monkeypatch):
    monkeypatch.setattr("tembo_sim.workbench.editing.suggestions._CONFIRMING_DEALS", 60)
    bench = opened("game: tembo\ngames: 200\npolicy: random\n")
    bench.do("study/suggest", kind="settings", target="0%", moves={"players": "0..9"})
    wait_until(lambda: bench.news()["suggestion"]["problem"])
    bench = opened("game: tembo\ngames: 60\nsettings: {start_energy: 1}\n")
    bench.do("study/suggest", kind="settings", target="85%", moves={"start_energy": "+6"})
    best = bench.finished("suggestion")["proposals"][0]
    bench.do(f"study/{best['action']}", **best["arguments"])
    assert bench.setting("start_energy") == "7" and "suggestion" not in bench.news()


def test_each_suggestion_is_confirmed_on_as_many_deals_however_few_the_experiment_plays(opened):
    bench = opened(f"game: {TOY}\ngames: 20\n")
    bench.do("study/suggest", kind="settings", target="100%", moves={"goal": "0..3"})
    figures = [proposal["figure"] for proposal in bench.finished("suggestion")["proposals"]]
    assert len(figures) > 1 and all(says(figure, "99.9%") for figure in figures)


def test_a_suggested_map_joins_the_one_on_show_under_its_own_name(opened, monkeypatch):
    monkeypatch.setattr("tembo_sim.workbench.editing.suggestions._MAPS_TRIED", 4)
    monkeypatch.setattr("tembo_sim.workbench.editing.suggestions._CONFIRMING_DEALS", 20)
    bench = opened("game: tembo\ngames: 20\npolicy: random\n")
    bench.do("study/suggest", kind="maps", target="0%", moves={})
    best = bench.finished("suggestion")["proposals"][0]
    bench.do(f"study/{best['action']}", **best["arguments"])
    assert bench.setting("journey") != "1" and bench.setting("journey") in best["words"]
    assert not any("Changes journey 1" in change for change in bench.study["changes"])


def test_a_journey_that_is_only_looked_at_stays_out_of_the_sweep(opened, file):
    bench = opened(SMALL + "sweep: {journey: [1, 2]}\n")

    def saved():
        bench.do("study/save")
        return [cell.setup.settings.journey for cell in read_experiment(file).cells]

    for journey in ("7", "5"):
        bench.set(journey=journey)
    assert (bench.setting("journey"), bench.study["is_saved"], bench.study["changes"]) == ("5", True, [])
    assert "problem" in bench.ask("study/set", values={"journey": "99"})
    bench.set(start_energy=5)
    assert (saved(), bench.setting("journey")) == (["1", "2"], "5")
    bench.make({"panel": "map", "kind": "turn"})
    bench.set(journey="9")
    assert saved() == ["1", "2", "5"]
    bench.do("study/sweep_what_is_on_show")
    assert saved() == ["1", "2", "5", "9"]


def test_a_seventh_board_is_refused_with_what_to_do(opened):
    bench = opened(SMALL + "settings: {journey: 12}\n")
    refusal = bench.ask("study/make", gesture={"panel": "map", "kind": "add", "thing": "board"})["problem"]
    assert says(refusal, "6 boards ... remove ... components")


@pytest.mark.parametrize(
    ("game", "setting", "value"),
    [
        ("tembo-campaign", "double_cost", "1"),
        ("bumuntu", "players", "3"),
        ("tembisa-hunt", "players", "2"),
        (f"{ROOT / 'tests/toy_game.py'}:Toy", "goal", "1"),
    ],
)
def test_every_game_gets_its_settings_and_figures(opened, game, setting, value):
    bench = opened(f"game: {game}\ngames: 8\npolicy: random\n")
    bench.set(**{setting: value})
    (row, *_) = bench.finished("figures")["levels"]
    assert sum(row["now"]["shares"]) == pytest.approx(1) and "difference" in row
    assert "map" not in bench.study["forms"]
