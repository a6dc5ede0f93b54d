from pathlib import Path

import pytest

import tembo_sim
from tembo_sim.engine.contract.editing import field_changes
from tembo_sim.engine.plugins import loader
from tembo_sim.experiment.execution.executor import cautions
from tembo_sim.experiment.reading import build_experiment, read_experiment
from tembo_sim.report.page.variants import variants
from tests.facts import says

ROOT = Path(__file__).parents[3]


def words(variant):
    return [change.words for change in variant.changes]


@pytest.fixture(scope="module")
def floodplain():
    return read_experiment(ROOT / "experiments" / "floodplain.yaml")


def test_each_variant_says_what_it_changed(floodplain):
    base, cards, easy, both = variants(floodplain)
    assert words(base) == ["Adds journey Floodplain."]
    assert base.changes[0].pictures[0].title == "Journey Floodplain"
    assert words(cards) == ["Adds 4 cards: 50, 51, 52, 53.", "Removes 4 cards: 21, 31, 36, 45."]
    assert (base.description, easy.description) == ("", "An easy mode for a first game.")
    energy, double, landmark = words(easy)
    assert says(energy, "Start energy ... 9 instead of 7")
    assert says(double, "Adds ... double ... 2 energy ... 5 ... once a game")
    assert says(landmark, "Adds ... landmark ... lions lie down")
    assert (both.includes, both.changes) == (["new cards", "easy mode"], [])


def test_a_warning_names_its_variants_once():
    listed = {"base": {}, "dear": {"double_cost": 9}, "dearer": {"double_cost": 10}}
    (caution,) = cautions(build_experiment({"game": "tembo", "variants": listed}))
    assert says(caution, '"dear" and "dearer" ... not trained ... double_cost')
    (caution,) = cautions(build_experiment({"game": "tembo", "sweep": {"double_cost": "8..11"}}))
    assert caution.startswith("The bot")  # it names no variant
    assert says(caution, "not trained ... double_cost above 7")


def test_a_setting_that_differs_by_cell_is_given_as_a_span():
    keys = {"game": "tembo", "settings": {"start_energy": {"add": 2}, "support": 0}, "sweep": {"players": [2, 4]}}
    (only,) = variants(build_experiment(keys))
    (change,) = words(only)
    assert says(change, "Start energy ... 8 to 11 instead of 6 to 9")


def test_a_variant_is_set_against_the_first():
    listed = {"first": {"support": 2}, "second": {"policy": "novice", "description": "New players."}}
    _, second = variants(build_experiment({"game": "tembo", "variants": listed}))
    assert second.description == "New players."
    support, policy = words(second)
    assert says(support, "Support ... 0 instead of 2")
    assert says(policy, "novice ... not skilled")


def test_a_list_of_names_is_given_by_what_it_gains_and_loses():
    advanced = variants(read_experiment(ROOT / "experiments" / "bumuntu.yaml"))[-1]
    assert says(words(advanced)[0], "has flamingo and rhinoceros ... of giraffe and zebra.")


def test_a_stored_game_is_described_without_its_code(play, monkeypatch):
    folder = play(games=2, settings={"goal": 18}, variants={"base": {}, "easy": {"goal": 12}}).folder
    monkeypatch.setattr(loader, "load_user_game", lambda *_: pytest.fail("a stored game ran"))
    base, easy = variants(tembo_sim.load(folder).experiment)
    assert (words(base), words(easy)) == (
        ["Goal (points to reach) is 18 instead of 20."],
        ["Goal (points to reach) is 12 instead of 18."],
    )


def test_any_games_components_are_compared_field_by_field():
    before = {"dice": {"red": 6, "blue": 4}, "deck": list(range(20))}
    after = {"dice": {"red": 8, "green": [1, 2]}, "deck": [*range(1, 20), 7]}
    assert [change.words for change in field_changes("", before, after)] == [
        "Changes dice red from 6 to 8.",
        "Removes dice blue: 4.",
        "Adds dice green: [1, 2].",
        "Changes deck: adds 7; removes 0.",
    ]
