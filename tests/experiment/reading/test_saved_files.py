"""Files as people type them, and as editors and spreadsheets save them."""

import csv
import io
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading import read_experiment, read_number, read_spreadsheets

EXPERIMENT = (
    "game: tembo\ndescription: café\ngames: 10000\nsettings:\n  journey: 5\n  events: true\n  start_energy: 8\n"
)
COLUMNS = ("id", "deck", "face", "footprint", "symbol")
CARDS = "id,deck,face,footprint,symbol\n60,I,.o./xBB/wx.,slash,paw\n61,I,.Nw/oN./xx.,corner,\n"
ROWS = [
    {"id": "60", "deck": "I", "face": ".o./xBB/wx.", "footprint": "slash", "symbol": "paw"},
    {"id": "61", "deck": "I", "face": ".Nw/oN./xx.", "footprint": "corner"},
]


def read_table(path, columns=()):
    (table,) = read_spreadsheets(path, columns)
    return table


def saved_in_other_ways(text):
    encodings = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    return [
        *(text.encode(encoding) for encoding in encodings),
        *(text.replace("\n", end) for end in ("\r\n", "\r", " \n\n")),
        f"```text\n{text}```\n",
        text.rstrip(),
    ]


@pytest.mark.parametrize(
    "content",
    [
        *saved_in_other_ways(EXPERIMENT),
        *(EXPERIMENT.replace("10000", games) for games in ("10,000", "10_000", "10 000", "1e4", "10000.0", "'10000'")),
        *(EXPERIMENT.replace("true", word) for word in ("yes", "on", "TRUE", "Y", "1")),
        *(EXPERIMENT.replace("5", name) for name in ("Journey 5", "5.0", "5E+00", "05", "\u201c5\u201d", "\uff15")),
        *(EXPERIMENT.replace("start_energy", key) for key in ("Start Energy", "start-energy", "START_ENERGY ")),
        EXPERIMENT.replace("game: tembo", "---\nGame: Tembo\t"),
        EXPERIMENT.replace(" ", "\u00a0"),
        EXPERIMENT.replace("é", "e\u0301"),
        EXPERIMENT.replace(": 8", ": 08"),
    ],
    ids=lambda _: "",
)
def test_an_experiment_means_the_same(write, content):
    experiment = read_experiment(write("e.yaml", content))
    settings = experiment.cells[0].setup.settings
    assert (experiment.description, experiment.games) == ("café", 10_000)
    assert (settings.journey, settings.events, settings.start_energy) == ("5", True, 8)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("word", ["€5", "ÉÉ", "«Été»", "™"])
def test_a_very_short_file_keeps_its_letters(write, word, encoding):
    table = read_table(write("log.csv", f"name\n{word}\n".encode(encoding)))
    assert [row.cells for row in table.rows] == [{"name": word}]


@pytest.mark.parametrize("name", ["1_2", "0x10", "0o17", "1:30", "2025-01-02", "no", ".inf", "!!str null"])
def test_a_name_that_other_yaml_readers_would_convert_stays_text(read, name):
    journey = f"components:\n  journeys:\n    add:\n      name: {name}\n      lioness: [0, 1]\n      map: DD/11/11/Ss"
    assert name.removeprefix("!!str ") in read(journey).cells[0].setup.components.journeys


def test_aliases_and_merges_are_written_out(read):
    cells = read("variants:\n  a: &a {support: 1, players: 2}\n  b: {<<: *a, support: 2}\n  c: *a").cells
    assert [(cell.setup.settings.support, cell.setup.settings.players) for cell in cells] == [(1, 2), (2, 2), (1, 2)]


def test_accents_in_paths_under_an_ascii_locale(write):
    write("été/kit.yaml", "settings: {support: 1}")
    write("e.yaml", "game: tembo\nvariants: {été: {use: été/kit.yaml}}")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    environment = os.environ | ascii_only | {"PYTHONPATH": str(Path(__file__).parents[3])}
    printed = subprocess.check_output(
        [sys.executable, "-m", "tembo_sim", "check", "e.yaml", "--no-time"], env=environment
    )
    assert b"1 cell, 10,000 games." in printed


def test_a_letter_for_a_journey_and_no_for_a_switch(read):
    settings = read("settings: {journey: a, table_talk: no}").cells[0].setup.settings
    assert (settings.journey, settings.table_talk) == ("A", False)


@pytest.mark.parametrize(
    ("text", "value"), [("0,25", 0.25), ("25 %", 0.25), ("10,000", 1e4), ("1.234,5", 1234.5), ("1,234.5", 1234.5)]
)
def test_numbers(text, value):
    assert read_number(text) == value


@pytest.mark.parametrize(
    "content",
    [
        *saved_in_other_ways(CARDS),
        *(CARDS.replace(",", separator) for separator in (";", "\t", "|", " , ")),
        "sep=;\n" + CARDS.replace(",", ";"),
        "My cards, second try, for Ann, Bo, Cy, and Di\n\n" + CARDS.replace(",", ";"),
        "Tembo, cards, v2\nby Ann, Bo, Cy\n\n" + CARDS.replace(",", ";").replace("60", "60,0"),
        CARDS.replace("id,deck", "ID , Deck"),
        CARDS.replace("\n", ",\n") + ",,,,,\n",
        CARDS.replace("60", "60.0").replace("slash", '"slash" '),
        CARDS.replace("\n61", "\nid,deck,face,footprint,symbol\n61"),
        CARDS.replace("paw", "\uff50\uff41\uff57\u00a0"),
        CARDS + "Total,2,,,\n",
    ],
    ids=lambda _: "",
)
def test_a_csv_file_means_the_same(write, content):
    assert [row.cells for row in read_table(write("cards.csv", content), COLUMNS).rows] == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "cards.csv: the file is empty"),
        ("id,deck\n", "cards.csv, row 1: .*no rows"),
        ("id,deck,ID\n1,2,3\n", "cards.csv, row 1: two columns are named 'id'"),
        ("id,deck\n1,I\n2,I,I\n", "cards.csv, row 3: this row has more cells"),
        ('id,deck\n1,"I\n2,I\n', "cards.csv, row 2: a quotation mark"),
        ("id\n" + "1\n" * 100_001, "limit of 100,000 rows"),
        ("id," * 501, "limit of 500 columns"),
        (b"\xd0\xcf\x11\xe0", "old .xls format"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
    ids=lambda _: "",
)
def test_a_table_that_cannot_be_read(write, content, message):
    with pytest.raises(InputError, match=message):
        read_table(write("cards.csv", content), COLUMNS)


def card_workbook():
    """A sheet of notes, then the cards under a title and one column in."""
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes", "on", "the", "second", "try", "at", "cards"])
    sheet = workbook.create_sheet("Cards")
    for row in [["My cards"], [], *csv.reader(io.StringIO(CARDS))]:
        sheet.append([None, *(float(cell) if cell.isdigit() else cell or None for cell in row)])
    return workbook, sheet


def test_a_workbook_with_notes_a_title_and_merged_cells():
    workbook, sheet = card_workbook()
    sheet.merge_cells("C4:C5")
    workbook.save("cards.XLSX")
    table = read_table("cards.XLSX", COLUMNS)
    assert [(row.line, row.cells) for row in table.rows] == [(4, ROWS[0]), (5, ROWS[1])]
    assert str(table.error("wrong", table.rows[1])) == "cards.XLSX, sheet 'Cards', row 5: wrong"


def workbook_with_cell(xml):
    """The card workbook, with this XML for the second card's symbol."""
    workbook, sheet = card_workbook()
    sheet["F5"] = 123
    workbook.save("plain.xlsx")
    with zipfile.ZipFile("plain.xlsx") as plain, zipfile.ZipFile("cards.xlsx", "w") as changed:
        for name in plain.namelist():
            changed.writestr(name, re.sub(rb'<c r="F5".*?</c>', xml, plain.read(name)))
    return "cards.xlsx"


@pytest.mark.parametrize(
    "xml", [b'<c r="F5"><f>F4</f><v/></c>', b'<c s="0" r="F5"><f>F4</f></c>', b'<c r="F5"><f t="shared" si="0"/></c>']
)
def test_a_formula_without_a_result_is_not_taken_for_a_blank(xml):
    with pytest.raises(InputError, match=r"row 5: .*F5 .*no result"):
        read_table(workbook_with_cell(xml), COLUMNS)


@pytest.mark.parametrize(("result", "symbol"), [(b"<v>paw</v>", "paw"), (b"<v></v>", None)])
def test_a_formula_is_read_by_its_saved_result(result, symbol):
    table = read_table(workbook_with_cell(b'<c r="F5" t="str"><f>F4</f>%s</c>' % result), COLUMNS)
    assert table.rows[1].cells.get("symbol") == symbol


def test_a_workbook_is_measured_before_it_is_unpacked():
    with zipfile.ZipFile("cards.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(51 * 2**20))
    with pytest.raises(InputError, match="limit of 50 MB"):
        read_table("cards.xlsx")


def test_cards_from_yaml_csv_and_xlsx_are_the_same_and_extra_columns_are_named(read, write):
    write("mes cartes/e\u0301te\u0301.csv", CARDS.replace("symbol", "symbol,Artist").replace("paw", "paw,Ann"))
    write("cards.yaml", f"cards: {ROWS}")
    card_workbook()[0].save("cards.xlsx")
    names = ("mes cartes/été.csv", "cards.yaml", "cards.xlsx")
    experiments = [read(f"components:\n  cards:\n    add: {name}") for name in names]
    first, *others = (experiment.cells[0].setup.components for experiment in experiments)
    assert [(card.id, card.symbol) for card in first.cards[-2:]] == [(60, "paw"), (61, "none")]
    assert others == [first, first]
    assert "'Artist'" in experiments[0].notices[0]
