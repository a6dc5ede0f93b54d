import csv

import openpyxl
import polars as pl
import pytest

from tembo_sim import InputError
from tembo_sim.report import save_table

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", " =1", "\t=1"]
PLAIN = ["a=b", "é 象", 'say "so", twice', "-3", "#N/A", "007"]


def test_csv_keeps_formulas_inert_and_all_else_as_it_is(tmp_path):
    table = pl.DataFrame({"=name": FORMULAS + PLAIN, "change": -0.5})
    path = save_table(table, tmp_path / "t.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["'=name", "change"]
    assert [name for name, _ in rows] == [f"'{text}".replace("\t", "\t'") for text in FORMULAS] + PLAIN
    assert {change for _, change in rows} == {"-0.5"}


def test_xlsx_stores_text_as_text_and_numbers_as_numbers(tmp_path):
    texts = [*FORMULAS, *PLAIN]
    table = pl.DataFrame({"=name": [*texts, "bell\x07"], "rate": 0.25, "none": float("nan"), "on": True})
    sheet = openpyxl.load_workbook(save_table(table, tmp_path / "t.XLSX")).active
    assert [cell.value for cell in sheet["A"]] == ["=name", *texts, "bell\ufffd"]
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    assert [cell.value for cell in sheet[2]][1:] == [0.25, None, True]


def test_lists_and_categories_become_text(tmp_path):
    table = pl.DataFrame({"list": [[1, 2]], "kind": pl.Series(["=a"], dtype=pl.Categorical)})
    assert save_table(table, tmp_path / "t.csv").read_text(encoding="utf-8-sig") == 'list,kind\n"1, 2",\'=a\n'


def test_a_file_that_cannot_be_written_is_named_and_nothing_is_left(tmp_path):
    table = pl.DataFrame({"a": [1]})
    with pytest.raises(InputError, match=r"t\.ods.*\.csv or \.xlsx"):
        save_table(table, tmp_path / "t.ods")
    (tmp_path / "t.csv").mkdir()
    with pytest.raises(InputError, match=r"t\.csv: cannot write"):
        save_table(table, tmp_path / "t.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["t.csv"]


@pytest.mark.parametrize("text", ["a;=1+1", "a; @cmd", 'a;"=1', "a\n=1", "=1;-A1;+A1"])
def test_a_formula_stays_text_where_cells_end_at_a_semicolon(tmp_path, text):
    path = save_table(pl.DataFrame({"n": [1], text: [text]}), tmp_path / "t.csv")
    cells = path.read_text(encoding="utf-8-sig").replace("\n", ";").split(";")
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@"))]
