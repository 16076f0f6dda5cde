"""Input past a limit is refused by a process that has little memory and little time."""

import io
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import synheat
from synheat import LimitError
from synheat.io import limits

CASES = Path(__file__).with_name("workbooks")
CAPPED = """
import resource, sys
import synheat.reading
resource.setrlimit(resource.RLIMIT_DATA, (700 << 20, 700 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for path in sys.argv[1:]:
    try:
        print(synheat.read(path))
    except synheat.LimitError as error:
        print(error)
"""


def far_corner():
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    workbook.active["A1"] = workbook.active["XFD1048576"] = 1
    workbook.save(stream)
    return stream.getvalue()


def edited(rows, changes, engine="openpyxl"):
    """A workbook of these rows, with its XML changed."""
    plain, stream = io.BytesIO(), io.BytesIO()
    pd.DataFrame(rows).to_excel(plain, engine=engine, header=False, index=False)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(stream, "w") as archive:
        for name in source.namelist():
            data = source.read(name)
            for old, new in changes.items():
                data = data.replace(old, new)
            archive.writestr(name, data)
    return stream.getvalue()


def stray(cells):
    return edited([["language", *"ABCDEFGHIJKL"], ["Ewe", *[1] * 12]], {b"</sheetData>": cells + b"</sheetData>"})


def repeated_cells(value, rows):
    changes = {
        b"<table:table-row": b'<table:table-row table:number-rows-repeated="%d"' % rows,
        b"-cell office": b'-cell table:number-columns-repeated="1000" office',
    }
    return edited([[value]], changes, "odf")


def packed(size):
    """An archive that says its one file has this size."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("values.csv", b"0" * 100_000)
        archive.infolist()[0].file_size = size
    return stream.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_refused_under_a_cap(saved, monkeypatch):
    huge = saved("", "huge.csv")
    with huge.open("wb") as stream:
        stream.truncate(limits.BYTES + 1)
    sparse = "".join(f"L{k},P{k},1\n" for k in range(15_000))
    cases = {
        huge: "bytes",
        saved(packed(limits.BYTES + 1), "values.csv.zip"): "bytes when unpacked",
        saved(packed(limits.BYTES + 1), "packed.xlsx"): "bytes when unpacked",
        saved(far_corner(), "corner.xlsx"): "XFD1048576",
        saved(stray(b'<row r="1048576"><c/><c><v>1</v></c></row>'), "unaddressed.xlsx"): "B1048576",
        CASES / "long-string-20k.xlsx": "CW201",
        CASES / "stray-800k.xlsx": "C800000",
        CASES / "stray-lastrow-space.xlsx": "A1048576",
        saved(repeated_cells(1, 90_000), "repeated.ods"): "ALL90000",
        saved(repeated_cells("x" * 30_000, 100), "long.ods"): "ALL100",
        saved("language,parameter,value\n" + sparse, "long.csv"): "cells",
        saved("," * 150_000 + "\n" + "a,1\n" * 5000, "ragged.csv"): "cells",
        saved("language,A\n" + "".join(f"L{k},1\n" for k in range(limits.LANGUAGES + 1)), "tall.csv"): "languages",
        saved(
            "language" + "".join(f",P{k}" for k in range(30_000)) + "\nEwe" + ",1" * 30_000, "wide.csv"
        ): "parameters",
        saved(
            "language,parameter,value\n" + "".join(f"L{k},A,s{k % 101}\n" for k in range(500)), "states.csv"
        ): "states",
        saved("#NEXUS\nbegin data; dimensions ntax=2 nchar=999999999; matrix a 1; end;", "big.nex"): "parameters",
    }
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    lines = subprocess.check_output([sys.executable, "-c", CAPPED, *cases], text=True).splitlines()
    for line, things in zip(lines, cases.values(), strict=True):
        assert f" {things}" in line
        assert "the limit is" in line


def test_an_archive_that_understates_its_size_is_refused(saved):
    with pytest.raises(synheat.InputError, match="damaged"):
        synheat.read(saved(packed(10), "values.csv.zip"))


@pytest.mark.parametrize("text", ["a,1\n" * 300, '"a"x,1\n' * 300])
def test_rows_are_counted_by_either_reader(text, parse, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 100)
    with pytest.raises(LimitError, match="rows"):
        parse(text)


def test_far_cells_that_take_no_room_do_no_harm(saved):
    formatted = b'<row r="900000"><c r="C900000" s="0"/><c r="D900000" s="0"></c></row>'
    assert synheat.read(saved(stray(formatted))).shape == (1, 12)
    book = openpyxl.load_workbook(io.BytesIO(stray(b"")))
    book.create_sheet("Scratch")["XFD1048576"] = 1
    book.save(path := saved(""))
    assert synheat.read(path, sheet=1).shape == (1, 12)
