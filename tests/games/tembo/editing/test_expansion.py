"""Components edited through real files: the shipped expansion, spreadsheets, and the pages that describe them."""

import re
from pathlib import Path

import openpyxl
import pytest
from ruamel.yaml import YAML

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading import build_experiment, read_experiment
from tembo_sim.games.tembo.editing.expansion_sections import EXPANSION_SECTIONS
from tembo_sim.games.tembo.editing.rule_fields import HOUSE_RULES
from tembo_sim.games.tembo.editing.sections import SECTIONS
from tembo_sim.games.tembo.setup.components import published_components
from tests.games.tembo.twins import compare_game

ROOT = Path(__file__).parents[4]
EXPERIMENT = ROOT / "experiments" / "floodplain.yaml"
GUIDE = (ROOT / "docs" / "editing.md").read_text(encoding="utf-8")
IN_THE_RULE_LANGUAGE = (HOUSE_RULES, *EXPANSION_SECTIONS)
HEADER = ["ID", "Deck", "Face", "Footprint", "Symbol", "Notes"]


@pytest.fixture(scope="module")
def setups():
    cells = read_experiment(EXPERIMENT).cells
    return {cell.labels["variant"]: cell.setup for cell in cells if cell.labels["journey"] == "Floodplain"}


def test_the_base_variant_adds_only_the_journey(setups):
    published = published_components()
    assert setups["base"].components.model_copy(update={"journeys": published.journeys}) == published


def test_the_expansion_s_parts_combine(setups):
    both = setups["both"]
    assert both.components.cards == setups["new cards"].components.cards != published_components().cards
    assert len(both.components.cards) == len(published_components().cards)
    assert (both.settings.start_energy, len(both.components.house_rules)) == (7 + 2, 2)


def test_the_expansion_is_played_as_the_model_plays_it(setups):
    models = [compare_game(setups["both"], "random", deal) for deal in range(3)]
    assert any(model.seen["trigger", "double"] for model in models)


def cards_from(path):
    return build_experiment({"game": "tembo", "components": {"cards": {"add": path.name}}}, path.parent)


def workbook(path, *rows):
    book = openpyxl.Workbook()
    for row in (["My cards"], [], HEADER, *rows):
        book.active.append(row)
    book.save(path)
    return path


def test_a_workbook_with_a_title_and_notes_gives_its_cards(tmp_path):
    experiment = cards_from(workbook(tmp_path / "mes cartes é.xlsx", [50.0, 2, "WO.\nogg\n.ow", "##", None, "try it"]))
    card = experiment.cells[0].setup.components.cards[-1]
    assert card.model_dump() == {
        "id": 50,
        "deck": "II",
        "face": "wo./oGG/.ow",
        "footprint": "pair_across",
        "symbol": "none",
        "rules": (),
    }
    assert any("Notes" in notice for notice in experiment.notices)


def test_a_bad_card_is_refused_with_its_file_row_and_cause(tmp_path):
    rows = [50, "I", "wo./oGG/.ow", "##"], [], [51, "I", "wo./oG./.ow", "##"]
    with pytest.raises(InputError, match=r"cards\.xlsx.* 6: card 51: .*tree"):
        cards_from(workbook(tmp_path / "cards.xlsx", *rows))


def test_the_guide_quotes_the_shipped_files():
    yaml = YAML(typ="safe")
    names = ("floodplain/journey", "floodplain/cards", "floodplain/easy-mode", "floodplain")
    files = [yaml.load(EXPERIMENT.parent / f"{name}.yaml") for name in names]
    quoted = [yaml.load(block) for block in re.findall(r"```yaml\n(.*?)```", GUIDE, re.DOTALL)]
    assert quoted == [{key: value for key, value in file.items() if key != "description"} for file in files]


def test_the_reference_names_every_field():
    page = (ROOT / "docs" / "reference" / "components.md").read_text(encoding="utf-8")
    fields = [field for section in SECTIONS.values() if section not in IN_THE_RULE_LANGUAGE for field in section.fields]
    assert [name for name in (*fields, *SECTIONS) if f"`{name}`" not in page] == []
