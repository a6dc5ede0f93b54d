"""Rows and columns that a workbook strikes out or hides."""

import re
import zipfile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font

from tembo_sim.analysis.calibration.playtests.log import read_playtests
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading import SheetChoices, build_experiment, read_spreadsheets
from tests.experiment.toys import TOY

COLUMNS = ("id", "deck", "face", "footprint")


@pytest.fixture
def sheet():
    """Cards 52 to 56, each in the row of its last digit."""
    sheet = openpyxl.Workbook().active
    sheet.append([*COLUMNS, "artist"])
    for card in range(52, 57):
        sheet.append([card, "I", "wo./oGG/.ow", "slash", "Ann"])
    return sheet


def strike(sheet, area):
    for row in sheet[area]:
        for cell in row:
            cell.font = Font(strike=True)


def rows_read(sheet, **choices):
    sheet.parent.save("cards.xlsx")
    return [row.line for row in read_spreadsheets("cards.xlsx", COLUMNS, SheetChoices(**choices))[0].rows]


def test_a_struck_card_is_left_out_and_named(sheet, read):
    strike(sheet, "A3:E4")
    sheet.row_dimensions[4].hidden = True
    sheet.parent.save("cards.xlsx")
    experiment = read("components: {cards: {add: cards.xlsx}}")
    assert [card.id for card in experiment.cells[0].setup.components.cards if card.id > 51] == [52, 55, 56]
    assert "rows 3..4 are struck out" in experiment.notices[0]


def test_a_struck_game_is_not_counted():
    sheet = openpyxl.Workbook().active
    for row in [("goal", "won"), *[(20, "yes")] * 3, *[(20, "no")] * 3]:
        sheet.append(row)
    strike(sheet, "A5:B6")
    sheet.parent.save("log.xlsx")
    log = read_playtests(build_experiment({"game": TOY}), "log.xlsx")
    assert (len(log.games[0]), "rows 5..6" in log.notices[0]) == (4, True)


@pytest.mark.parametrize(("attribute", "value"), [("hidden", True), ("height", 0.1)])
def test_hidden_rows_are_refused_until_they_are_skipped(sheet, attribute, value):
    for row in (2, 4, 5, 9):
        setattr(sheet.row_dimensions[row], attribute, value)
    with pytest.raises(InputError, match=r'rows 2, 4\.\.5 are hidden.*--skip-rows "2" --skip-rows "4\.\.5"'):
        rows_read(sheet)
    assert rows_read(sheet, skip_rows=["2", "4..5"]) == [3, 6]


@pytest.mark.parametrize("area", ["A3:A3", "A3:D3", "E3:E3"])
def test_a_partly_struck_row_is_refused(sheet, area):
    strike(sheet, area)
    with pytest.raises(InputError, match="row 3 is partly struck"):
        rows_read(sheet)


def test_an_ignored_column_has_no_say(sheet):
    strike(sheet, "A3:D3")
    strike(sheet, "E4:E4")
    assert rows_read(sheet, columns={"artist": "ignore"}) == [2, 4, 5, 6]


def test_a_line_through_blank_cells_or_one_that_is_turned_off_means_nothing(sheet):
    strike(sheet, "F2:G9")
    sheet["A2"].font = Font(strike=False)
    assert rows_read(sheet) == [2, 3, 4, 5, 6]


def test_struck_text_within_a_cell_is_refused(sheet):
    sheet["B3"] = CellRichText(TextBlock(InlineFont(strike=True), "I"), "I")
    with pytest.raises(InputError, match="row 3 is partly struck"):
        rows_read(sheet)


def test_so_is_struck_text_where_excel_keeps_it(sheet):
    """Excel keeps the texts of all cells in one list, and openpyxl writes each in its cell."""
    sheet.parent.save("plain.xlsx")
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/sharedStrings"
    media = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    changes = {
        '<c r="B3".*?</c>': '<c r="B3" t="s"><v>0</v></c>',
        "(?=</Types>)": f'<Override PartName="/xl/sharedStrings.xml" ContentType="{media}"/>',
        '(?=<Relationship [^>]*"styles.xml")': f'<Relationship Id="s" Type="{kind}" Target="sharedStrings.xml"/>',
    }
    with zipfile.ZipFile("plain.xlsx") as plain, zipfile.ZipFile("cards.xlsx", "w") as changed:
        for name in plain.namelist():
            text = plain.read(name).decode()
            for old, new in changes.items():
                text = re.sub(old, new, text)
            changed.writestr(name, text)
        texts = "<si><r><rPr><strike/></rPr><t>I</t></r><r><t>I</t></r></si>"
        changed.writestr("xl/sharedStrings.xml", f'<sst xmlns="{openpyxl.xml.constants.SHEET_MAIN_NS}">{texts}</sst>')
    with pytest.raises(InputError, match="row 3 is partly struck"):
        read_spreadsheets("cards.xlsx", COLUMNS)


def test_a_format_that_strikes_by_a_condition_is_refused(sheet):
    sheet.conditional_formatting.add("A2:D6", FormulaRule(["$A2>54"], font=Font(bold=True)))
    assert len(rows_read(sheet)) == 5
    sheet.conditional_formatting.add("A2:E6", FormulaRule(["$A2>54"], font=Font(strike=True)))
    with pytest.raises(InputError, match="A2:E6"):
        rows_read(sheet)


def test_a_hidden_column_that_would_be_read_is_refused_until_it_is_named(sheet):
    sheet.column_dimensions.group("D", "E", hidden=True)
    with pytest.raises(InputError, match="column 'footprint' is hidden"):
        rows_read(sheet)
    for name in ("footprint", "ignore"):
        assert len(rows_read(sheet, columns={"footprint": name})) == 5


def test_a_struck_column_is_refused_until_it_is_ignored(sheet):
    strike(sheet, "D1:D6")
    with pytest.raises(InputError, match="column 'footprint' is struck out"):
        rows_read(sheet)
    assert len(rows_read(sheet, columns={"footprint": "ignore"})) == 5
