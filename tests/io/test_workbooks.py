import openpyxl
import pandas as pd
import pytest
import xlwt

import synheat
from synheat import InputError, OptionError

ROWS = [["language", "family", "OV", "Case"], ["Tamil", "Dravidian", 1, True], ["Telugu", "Dravidian", 0.0, "?"]]
EXPECTED = {"Tamil": {"OV": "1", "Case": "1"}, "Telugu": {"OV": "0", "Case": "?"}}


@pytest.fixture
def book(tmp_path):
    def save(sheets, edit=lambda workbook: None):
        workbook = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = workbook.create_sheet(title)
            for row in rows:
                sheet.append(row)
        edit(workbook)
        workbook.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def test_every_kind_of_workbook(book, tmp_path, content):
    pd.DataFrame(ROWS).to_excel(tmp_path / "book.ods", header=False, index=False)
    old = xlwt.Workbook()
    sheet = old.add_sheet("data")
    for i, row in enumerate(ROWS):
        for j, value in enumerate(row):
            sheet.write(i + 2, j + 1, value)
    old.save(tmp_path / "misnamed.csv")
    for path in (book({"data": ROWS}), tmp_path / "book.ods", tmp_path / "misnamed.csv"):
        assert content(synheat.read(path)) == EXPECTED


def test_the_sheet_with_the_table_is_found(book, content):
    key = [["symbol", "meaning"], [1, "has it"], [0, "lacks it"]]
    languages = [["language", "area"], ["Tamil", "Asia"], ["Telugu", "Asia"]]
    path = book({"Read me": [["A survey"]], "Key": key, "Languages": languages, "Data": ROWS})
    table = synheat.read(path, languages=path)
    assert content(table) == EXPECTED
    assert table.language_info[0].area == "Asia"
    assert "'Data'" in table.notes[0]


def test_two_tables_need_a_choice(book):
    path = book({"Old": ROWS[:2], "New": ROWS})
    with pytest.raises(InputError, match="`sheet=`: 'Old', 'New'"):
        synheat.read(path)
    assert synheat.read(path, sheet="new").shape == synheat.read(path, sheet=3).shape == (2, 2)
    with pytest.raises(OptionError, match="Did you mean New"):
        synheat.read(path, sheet="Neww")


def test_a_hidden_sheet_is_passed_over(book):
    path = book({"Old": ROWS[:2], "New": ROWS}, lambda workbook: setattr(workbook["Old"], "sheet_state", "hidden"))
    assert synheat.read(path).shape == (2, 2)


def test_a_merged_cell_holds_for_all_that_it_covers(book, content):
    def merge(workbook):
        for cells in ("A1:D1", "C2:D2", "B4:B5"):
            workbook["data"].merge_cells(cells)

    table = synheat.read(book({"data": [["Survey"], [None, None, "Syntax"], *ROWS]}, merge))
    assert content(table) == EXPECTED
    assert table.language_info[1].family == "Dravidian"


def test_a_damaged_or_empty_workbook_is_refused(book, parse):
    for data in (book({"data": ROWS}).read_bytes()[:900], b"\xd0\xcf\x11\xe0" + bytes(600)):
        with pytest.raises(InputError, match="again"):
            parse(data)
    with pytest.raises(InputError, match="is empty"):
        synheat.read(book({}))
    with pytest.raises(OptionError, match="`sheet=`"):
        parse("language,A\nEwe,1\n", sheet="data")


def test_merged_cells_in_ods_and_xls(tmp_path):
    frame = pd.DataFrame(
        {"OV": [1, 0, 1]}, pd.MultiIndex.from_arrays([["Kwa", "Kwa", "Inuit"], ["Ewe", "Ga", "Kal"]])
    )
    frame.rename_axis(["family", "language"]).to_excel(tmp_path / "book.ods", startrow=1, startcol=1)
    old = xlwt.Workbook()
    sheet = old.add_sheet("data")
    sheet.write_merge(1, 2, 0, 0, "Kwa")
    for i, row in enumerate([["family", "language", "OV"], ["Ewe", 1], ["Ga", False], ["Inuit", "Kal", True]]):
        for j, value in enumerate(row, 3 - len(row)):
            sheet.write(i, j, value)
    old.save(tmp_path / "book.xls")
    for name in ("book.ods", "book.xls"):
        table = synheat.read(tmp_path / name)
        assert [one.family for one in table.language_info] == ["Kwa", "Kwa", "Inuit"]
        assert table.cells.tolist() == [[1], [0], [1]]
