"""The spreadsheet of a game's own components, and an experiment's edits to it."""

import openpyxl
import polars as pl
import pytest

import tembo_sim
from tembo_sim import analysis
from tembo_sim import gamekit as kit
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.jit.recipes import Recipe
from tembo_sim.experiment.plan.fingerprints import games_keys
from tembo_sim.experiment.reading import read_experiment
from tembo_sim.experiment.reading.outputs import check_outputs, sparing_inputs
from tembo_sim.report.component_sheets import component_pictures
from tembo_sim.report.page.variants import variants
from tests.facts import says
from tests.own_cards import CARDS, write_fair

ROWS = {
    "Hut": {"count": 8, "kind": "house", "cost": 1, "points": 1},
    "Farm": {"count": 6, "kind": "house", "cost": 3, "points": 4},
    "Tower": {"count": 2, "kind": "fort", "cost": 5, "points": 0},
}


def table(tmp_path, text, encoding="utf-8", **choices):
    (tmp_path / "cards.csv").write_text(text, encoding=encoding)
    return kit.Components(tmp_path / "cards.csv", **choices)


@pytest.mark.parametrize(
    "text",
    [
        CARDS,
        "My cards;;;;\n\n" + CARDS.replace(",", ";").replace(";3;", ";3,0;") + "Total;16;;;\n",
        CARDS.replace("name,count,kind,cost,points", " Name ,COUNT,Kind,Cost ($),+Points").replace("5,\n", "5,-\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    assert table(tmp_path, text, encoding).rows == ROWS


def test_a_workbook_with_ticks_and_a_python_keyword(tmp_path):
    book = openpyxl.Workbook()
    for sheet, first in ((book.active, 1), (book.create_sheet("New"), 2.0)):
        for row in (["Name", "Class", "Attack", "Cost"], ["Imp", "fiend", True, first], ["Monk", None, "no", 3]):
            sheet.append(row)
    book.save(tmp_path / "cards.xlsx")
    with pytest.raises(InputError, match='sheet="Sheet"'):
        kit.Components(tmp_path / "cards.xlsx")
    assert kit.Components(tmp_path / "cards.xlsx", sheet="New").rows == {
        "Imp": {"count": 1, "class_": "fiend", "attack": 1, "cost": 2},
        "Monk": {"count": 1, "class_": "", "attack": 0, "cost": 3},
    }


@pytest.mark.parametrize(
    ("old", "new", "facts", "choices"),
    [
        ("name,", "Card,", "name", {"columns": {"Card": "name"}}),
        ("count,", "Qty,", "Qty ... count", {"columns": {"Qty": "count"}}),
        ("Tower", "Forts\nTower", "row 4 ... count of Forts ... skip_rows", {"skip_rows": [4]}),
        ("6,house,3", "6,house,3.5", "row 3 ... cost of Farm ... 3.5", None),
        ("6,house,3", "6,house,three", "row 3 ... cost of Farm ... three", None),
        ("Farm,6", "Farm,-6", "row 3 ... count of Farm", None),
        ("Farm,6", "Farm,N/A", "row 3 ... count of Farm", None),
        ("6,house", "6,house.", "row 3 ... house.", None),
        ("Farm", "hut", "row 3 ... row 2", None),
        ("Farm", "", "row 3 ... name", None),
        ("points", "Cost", "cost ... Cost", None),
        ("points", "cost", "cost ... cost", None),
        ("kind", "Include", "Include ... count", None),
        ("kind,cost,points\nHut,8,house", "notes,cost,points\nHut,8,CUT", "row 2 ... CUT", None),
    ],
)
def test_a_doubtful_sheet_is_refused_and_the_advice_works(tmp_path, old, new, facts, choices):
    with pytest.raises(InputError) as refusal:
        table(tmp_path, CARDS.replace(old, new))
    assert says(str(refusal.value), f"cards.csv ... {facts}")
    assert choices is None or table(tmp_path, CARDS.replace(old, new), **choices).rows == ROWS


def test_a_slip_in_the_sheet_is_one_message(tmp_path):
    with pytest.raises(InputError, match=r"cards\.csv, row 2") as refusal:
        read_experiment(write_fair(tmp_path, cards=CARDS.replace("Hut,8", "Hut,lots")))
    assert "Traceback" not in str(refusal.value)


def edited(tmp_path, section, *overrides):
    (tmp_path / "new.csv").write_text("name,count,kind,cost,points\nInn,3,house,2,\nHut,4,house,,2\n")
    (tmp_path / "tweaks.csv").write_text("Name;Cost;Points\nfarm;2;\n")
    return read_experiment(write_fair(tmp_path, f"components:\n  cards: {section}\n"), overrides)


INN = {"count": 3, "kind": "house", "cost": 2, "points": 0}


@pytest.mark.parametrize(
    ("section", "changes"),
    [
        ("{farm: {Cost: 2}}", {"Farm": {"cost": 2}}),
        ("{change: tweaks.csv}", {"Farm": {"cost": 2}}),
        ("{drop: [Hut, tower]}", {"Hut": {"count": 0}, "Tower": {"count": 0}}),
        ("{Inn: {count: 3, kind: house, cost: 2}}", {"Inn": INN}),
        ("{add: [{name: Inn, count: 3, kind: house, cost: 2}]}", {"Inn": INN}),
        (
            "new.csv",
            {"Hut": {"count": 4, "cost": 0, "points": 2}, "Farm": {"count": 0}, "Tower": {"count": 0}, "Inn": INN},
        ),
    ],
)
def test_an_experiment_edits_the_table(tmp_path, section, changes):
    rows = edited(tmp_path, section).cells[0].setup.components.cards
    assert list(rows.items()) == [(name, ROWS.get(name, {}) | changes.get(name, {})) for name in ROWS | changes]


@pytest.mark.parametrize(
    ("section", "facts"),
    [
        ("{Frm: {cost: 2}}", "line 5 ... Frm ... Farm"),
        ("{Farm: {cots: 2}}", "line 5 ... cots ... cost"),
        ("{Farm: {cost: 2.5}}", "line 5 ... 2.5"),
        ("{Farm: {cost: [2, 3]}}", "line 5 ... sweep"),
        ("{add: new.csv}", "new.csv, row 3 ... Hut"),
        ("tweaks.csv", "tweaks.csv ... kind"),
        ("{Farm: {count: 900}}", "study.yaml ... 910 ... most"),
        ("{}\nsweep: {cards.Frm.cost: 1..3}", "line 6 ... cards.Farm.cost"),
        ("{}\nsweep: {cards.Farm.count: [1, -1]}", "line 6 ... -1"),
        (
            "{}\nsweep: {cards.Farm.cost: 1..3}\nvariants: {a: {components: {cards: {Farm: {cost: 9}}}}}",
            "line 7 ... swept",
        ),
    ],
)
def test_a_bad_edit_is_refused_at_its_line(tmp_path, section, facts):
    with pytest.raises(InputError) as refusal:
        edited(tmp_path, section)
    assert says(str(refusal.value), facts)


def test_edits_are_listed_and_only_those_in_the_file_override_the_sheet(tmp_path):
    experiment = edited(tmp_path, "{Farm: {cost: 2}}\nsweep: {cards.hut.points: 2..3}", "cards.Tower.cost=7")
    assert [cell.setup.components.cards["Hut"]["points"] for cell in experiment.cells] == [2, 3]
    (notice,), (farm, tower) = experiment.notices, variants(experiment)[0].changes
    assert says(notice, "line 5 ... Farm ... 2 ... 3 ... cards.csv")
    assert says(farm.words, "Farm ... cost ... 2 ... 3") and says(tower.words, "Tower ... cost ... 7 ... 5")


def recipes(experiment):
    """What the compile cache knows the rules by."""
    entries = (getattr(experiment.game.rules, name) for name in ("deal", "legal", "apply", "tags"))
    found = [Recipe(entry.function, ()).digest for entry in entries]
    assert all(found)
    return found


def test_new_numbers_in_the_sheet_are_other_games_with_the_same_compiled_rules(tmp_path):
    before = read_experiment(write_fair(tmp_path))
    after = read_experiment(write_fair(tmp_path, cards=CARDS.replace("6,house,3", "5,house,2")))
    assert recipes(after) == recipes(before) and games_keys(after) != games_keys(before)
    assert [each.cells[0].setup.components.cards["Farm"]["cost"] for each in (before, after)] == [3, 2]
    renamed = read_experiment(write_fair(tmp_path, cards=CARDS.replace("Farm", "Barn")))
    assert recipes(renamed) != recipes(before)


def test_the_cards_are_drawn_as_the_experiment_leaves_them(tmp_path):
    hut, farm = component_pictures(edited(tmp_path, "{Farm: {points: 17}, drop: Tower}"))["cards"]
    assert says(hut.title, "Hut ... 8") and says(farm.svg, "points 17")


def test_the_sheet_is_no_output(tmp_path):
    with sparing_inputs(), pytest.raises(InputError, match="inputs"):
        read_experiment(write_fair(tmp_path))
        check_outputs(tmp_path / "cards.csv")


def test_a_cell_is_swept_stored_and_tuned(tmp_path):
    file = write_fair(tmp_path, "sweep: {cards.Farm.points: [4, 40]}\n")
    games = tembo_sim.run(file, out=tmp_path / "run", jobs=1).games.collect()
    low, high = (games.filter(pl.col("cards.Farm.points") == points).sort("deal")["score_0"] for points in (4, 40))
    assert games.schema["cards.Farm.points"] == pl.Int64 and set((high - low) / 36) == {0, 1, 2}

    found = analysis.tune(
        write_fair(tmp_path),
        high.mean(),
        {"cards.farm.points": [10, 40, 90]},
        measure="score_0",
        tolerance=12,
        out=tmp_path / "tuned.yaml",
        jobs=1,
    )
    assert found.filter(status="answer")["mode"].to_list() == ["cards.Farm.points 40"]
    assert read_experiment(tmp_path / "tuned.yaml").cells[0].setup.components.cards["Farm"]["points"] == 40

    (tmp_path / "cards.csv").unlink()
    stored = tembo_sim.load(tmp_path / "run")
    assert analysis.swept_knobs(stored, measure="score_0")["effect"][0] == pytest.approx((high - low).mean())
    part = analysis.subset(stored, {"cards.farm.points": "40"})
    assert analysis.pooled(part, measure="score_0")["mean"][0] == pytest.approx(high.mean())
    assert set(analysis.usage(stored, sample=20).filter(use="buy")["name"]) == set(ROWS)
