"""A table as people save or type it reads as the clean one does, or is refused with its cause."""

import subprocess
import sys

import pytest

import synheat
from synheat import InputError, OptionError
from synheat.io.delimited import decode
from synheat.io.sheets import read_grid

CLEAN = "language,OV,Case,Dual\nEwe,0,0,?\nGuébie,1,0,1\nKet,1,1,0\nLak,1,?,0\n"
BODY = CLEAN.partition("\n")[2]
SAME = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "declared separator": "sep=:\n" + CLEAN.replace(",", ":"),
    "decimal commas": CLEAN.replace(",", ";").replace("0", "0,0").replace("1", "1,0"),
    "CR": CLEAN.replace("\n", "\r"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "double spaced": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "combining accents": CLEAN.replace("é", "e\u0301"),
    "all quoted": '"' + CLEAN.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "title": "My survey\n\n" + CLEAN,
    "title with commas": "Ewe, Ket, and others\nBy me, you, him, her, them\n" + CLEAN,
    "padded titles": "Table 1,,,\nVersion,2,,\n,,,\n" + CLEAN,
    "comment": "# made by me, by hand, today\n" + CLEAN,
    "groups over the header": ",Order,Nouns,\n" + CLEAN,
    "descriptions": "language,OV,Case,Dual\n,object first,has case,has a dual\n" + BODY,
    "labelled descriptions": "language,OV,Case,Dual\nWhat it means,object first,has case,has a dual\n" + BODY,
    "blank margins": ",,,,,,\n" + "".join(f",{line},,\n" for line in CLEAN.split()) + ",,,,,,\n",
    "trailing separators": "language,OV,Case,Dual\n" + BODY.replace("\n", ",\n"),
    "blank column within": "".join(line.replace(",", ",,", 1) + "\n" for line in CLEAN.split()),
    "totals": CLEAN + "Total,3,1,1\n",
    "sums by another name": CLEAN + "N plus,3,1,1\n",
    "subtotals": CLEAN.replace("Ket", "Total Africa,1,0,1\nKet"),
    "means": CLEAN + "Mean,0.75,0.33,0.33\n",
    "unnamed shares": CLEAN + ",75%,33%,33%\n",
    "footnotes": CLEAN + "Source: my notes\n* uncertain,,,\n",
    "footer after a gap": CLEAN + "\nExported today\n",
    "key": CLEAN + ",,,\nLegend,,,\n1,present,,\n0,absent,,\n",
    "header again": CLEAN.replace("Ket", "language,OV,Case,Dual\nKet"),
    "blank corner": CLEAN.removeprefix("language"),
    "other corner": CLEAN.replace("language", "Idiom"),
    "header one short": CLEAN.removeprefix("language,"),
    "header one short, padded": "OV,Case,Dual,\n" + BODY,
    "row numbers": "".join(f"{k or ''},{line}\n" for k, line in enumerate(CLEAN.split())),
    "row numbers as ID": "".join(f"{k or 'ID'},{line}\n" for k, line in enumerate(CLEAN.split())),
    "row numbers under no cell": "".join(f"{k}," * (k > 0) + f"{line}\n" for k, line in enumerate(CLEAN.split())),
    "names last": "".join("{2},{0}\n".format(*line.partition(",")) for line in CLEAN.split()),
    "notes": CLEAN.replace("\n", ",\n")
    .replace("Dual,", "Dual,Notes")
    .replace("1,0,\n", '1,0,"see p. 3,\nand 4"\n'),
    "unnamed notes": CLEAN.replace("\n", ",\n").replace("1,0,\n", "1,0,check\n"),
    "Markdown": "".join(f"| {line.replace(',', ' | ')} |\n" for line in CLEAN.split()).replace(
        "\n", "\n|---|---|---|---|\n", 1
    ),
    "transposed": "Parameter,Ewe,Guébie,Ket,Lak\nOV,0,1,1,1\nCase,0,0,1,?\nDual,?,1,0,0\n",
    "transposed, described": "No.,Feature,Description,Ewe,Guébie,Ket,Lak\n"
    "1,OV,object first,0,1,1,1\n2,Case,has case,0,0,1,?\n3,Dual,has a dual,?,1,0,0\n",
}
LONG = [
    f"{name},{parameter},{value}"
    for name, *values in (line.split(",") for line in BODY.split())
    for parameter, value in zip(("OV", "Case", "Dual"), values, strict=True)
]
SAME["transposed, with a key"] = SAME["transposed"] + "Source: my notes\n,,,,\n1,present,,,\n0,absent,,,\n"
SAME["long"] = "\n".join(["language,parameter,value", *LONG])
SAME["long without header"] = "\n".join(LONG)
SAME["long with other headings"] = "\n".join(["Sprache,Merkmal,Wert", *LONG])
SAME["long with row IDs"] = "\n".join(
    ["ID,Language_ID,Parameter_ID,Value", *(f"r{k},{row}" for k, row in enumerate(LONG) if "?" not in row)]
)
SAME["long with facts"] = "\n".join(["area,language,feature,status", *(f"Asia,{row}" for row in LONG)])
SAME["long, typed unevenly"] = SAME["long"].replace("Ket,OV", "ket,ov")


@pytest.mark.parametrize("form", SAME)
def test_reads_as_the_clean_table(form, parse, content):
    assert content(parse(SAME[form])) == {
        "Ewe": {"OV": "0", "Case": "0", "Dual": "?"},
        "Guébie": {"OV": "1", "Case": "0", "Dual": "1"},
        "Ket": {"OV": "1", "Case": "1", "Dual": "0"},
        "Lak": {"OV": "1", "Case": "?", "Dual": "0"},
    }


@pytest.mark.parametrize(
    ("form", "note"),
    [
        ("Windows-1252", "Windows-1252"),
        ("title", "My survey"),
        ("totals", "6 (Total)"),
        ("notes", "Notes"),
        ("header one short", "one cell short"),
        ("transposed", "`transpose=False`"),
        ("long", "long table"),
    ],
)
def test_what_was_assumed_is_said(form, note, parse):
    assert note in " ".join(parse(SAME[form]).notes)
    assert parse(CLEAN).notes == ()


@pytest.mark.parametrize("form", ["descriptions", "transposed, described"])
def test_descriptions_are_kept(form, parse):
    assert parse(SAME[form]).parameter_info[1].description == "has case"


@pytest.mark.parametrize("text", [BODY, "Ewe,SVO,Pre\nGuébie,SOV,Post\nKet,SOV,Post\nLak,SVO,Pre\n"])
def test_without_a_header_every_language_is_kept(text, parse):
    table = parse(text)
    assert table.languages == ("Ewe", "Guébie", "Ket", "Lak")
    assert table.parameters[0] == "P1"


def test_bare_values_are_numbered(parse):
    table = parse("1,0,1\n0,0,1\n")
    assert (table.languages, table.parameters) == (("L1", "L2"), ("P1", "P2", "P3"))
    assert parse("A,B\n1,0\n0,0\n1,1\n").shape == (3, 2)


def test_numbers_can_be_names(parse):
    table = parse("language,1,2,3\n1,1,0,1\n2,0,0,1\n")
    assert (table.languages, table.parameters) == (("1", "2"), ("1", "2", "3"))
    assert parse("x,1,2,3\nA,1,0,1\nB,0,0,1\n").shape == (2, 3)


@pytest.mark.parametrize("corner", ["", "Language", "ID"])
def test_a_header_of_languages_is_not_read_as_parameters_unasked(parse, corner):
    text = f"{corner},Italian,Old English,Wolof\nFGM,+,+,-\nFGN,+,-,-\nNOD,-,+,+\n"
    with pytest.raises(InputError, match=r"could be languages, such as Italian, Old English.*transpose=True"):
        parse(text)
    assert parse(text, transpose=True).languages == ("Italian", "Old English", "Wolof")
    assert parse(text, transpose=False).languages == ("FGM", "FGN", "NOD")


def test_contact_languages_can_be_parameters(parse):
    assert parse("Language,Spanish,English,Tone\nPalenquero,1,0,1\nBelizean,1,1,0\n").shape == (2, 3)


def test_an_abbreviated_heading_gives_families(parse):
    assert parse("Language,Fam.,OV\nEwe,Kwa,0\nAkan,Kwa,1\n").language_info[0].family == "Kwa"


def test_options_settle_the_layout(parse):
    assert parse(",Ewe,Ket\nOV,0,1\nCase,0,1\nDual,1,0\n", transpose=True).languages == ("Ewe", "Ket")
    assert parse("OV,0,1\nCase,0,1\nDual,1,0\n", transpose=True).parameters == ("OV", "Case", "Dual")
    assert parse("Feature,OV,Case\nEwe,0,1\nKet,1,1\n", transpose=False).languages == ("Ewe", "Ket")
    assert parse("x,1,0\nA,1,1\nB,0,1\n", header=True).parameters == ("1", "0")
    assert parse("Ewe,SVO\nKet,SOV\n", header=False).shape == (2, 1)


@pytest.mark.parametrize(
    "name", ["nan", "NA", "None", "sum", "No", "=1+1", "<b>x</b>", "O'odham", "!Xóõ", "'Are'are"]
)
@pytest.mark.parametrize("other", ["Ewe", "Lak"])
def test_a_name_stays_text(name, other, parse):
    assert name in parse(CLEAN.replace(other, name)).languages


def test_small_and_sparse_tables_lose_nothing(parse):
    assert parse("language,A\nEwe,1\n").shape == (1, 1)
    assert parse(",A\nEwe,1\nKet,0\n").parameters == ("A",)
    assert parse("language,A,B\nEwe,,\nKet,1,0\nLak,,\n").shape == (3, 2)
    assert parse("language,A,B\nEwe,1,\nKet,0,\n").shape == (2, 2)
    assert parse("language,A,B\na,SOV,Pre\nb,?,?\nc,?,?\nd,?,?\ne,?,?\nf,SVO,Post\n").shape == (6, 2)
    assert parse("language,A,B\na,both,both\nb,no,no\nc,yes,no\nd,no,yes\ne,both,both\n").shape == (5, 2)


@pytest.mark.parametrize("name", ["Ewe", "Lak"])
def test_a_language_of_hedged_cells_is_kept(name, parse):
    rows = (f"{name},1?,(0),1?" if line.startswith(name) else line for line in CLEAN.split())
    assert parse("\n".join(rows)).shape == (4, 3)


def test_names_may_look_like_values(parse):
    assert parse("x,a,b\nN,1,0\nT,0,1\nF,1,1\n").languages == ("N", "T", "F")
    assert parse("x,1,0\ny,0,0\n").parameters == ("P1", "P2")


def test_parameters_may_have_the_names_of_metadata(parse):
    table = parse(
        "language,Number,Genus,Lat,Count,Feature,Question\nEwe,sg,1,0,1,0,tone\nKet,pl,0,1,1,1,particle\n"
    )
    assert table.shape == (2, 6)
    assert parse("language,Feature,State\nEwe,1,0\nKet,0,1\n").parameters == ("Feature", "State")


def test_columns_are_also_known_by_their_content(parse):
    rows = (f"L{k},abcd{1000 + k},{k / 7:.3f},place{k},{k % 2},{k % 3}" for k in range(12))
    table = parse("\n".join(["language,Ref code,Score,Village,A,B", *rows]))
    assert table.parameters == ("A", "B")
    assert "Score (measurements), Village (text that does not repeat)" in " ".join(table.notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (",,\n \n", "is empty"),
        ("language,A,B\n", "no languages"),
        ("Ewe\nKet\n", "only one column"),
        ("language,family\nEwe,Kwa\n", "no column of parameter values"),
        ("language,A\nEwe,0.52\nKet,0.25\n", "no column of parameter values"),
        (CLEAN + "Zulu,1\n", r"ragged: row 1 has 4 cells, but row 6 \(Zulu\) has 2"),
        (CLEAN + "Zulu\n", r"row 6 \(Zulu\) has 1"),
        (CLEAN + "Arabic, Gulf,1,0,1\n", r"row 6 \(Arabic\) has 5"),
        (CLEAN + "Ket ,1,1,1\n", r"same language twice: Ket \(rows 4, 6\)"),
        (CLEAN + ",1,1,1\n", "no language's name in row 6"),
        (CLEAN.replace("Dual", "OV"), "same parameter twice: OV"),
        (CLEAN.replace("Case", ""), "no heading in column 3"),
        (CLEAN.replace("Ket", '"Ket'), "line 4: a cell opens with a quotation mark"),
        (CLEAN.replace("Ewe", '"Ewe').replace("Lak", '"Lak"'), "line 2: a cell opens with a quotation mark"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "`encoding=`"),
        ("<!DOCTYPE html><p>a,b", "web page"),
        (b"PK\x03\x04 cut off", "damaged"),
    ],
)
def test_a_faulty_table_gets_one_message(text, message, parse, saved, cli):
    with pytest.raises(InputError, match=message):
        parse(text)
    ran = cli("info", saved(text))
    assert (ran.code, ran.out) == (2, "")
    assert ran.err.count("Error:") == 1
    assert "table.csv" in ran.err


def test_all_faults_come_at_once(parse):
    with pytest.raises(InputError, match=r"(?s)ragged.*Zulu.*twice: Ewe.*twice: OV"):
        parse(CLEAN.replace("Dual", "OV") + "Ewe,1,1,1\nZulu,1\n")


def test_encodings(parse):
    text = CLEAN.replace("Guébie", "Коми")
    assert "Коми" in parse(text.encode("cp1251"), encoding="cp1251").languages
    assert "ǂʼAmkoe ɓŋʔ" in parse(CLEAN.replace("Guébie", "ǂʼAmkoe ɓŋʔ")).languages
    with pytest.raises(OptionError, match="no encoding 'klingon'"):
        parse(CLEAN, encoding="klingon")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["Guébie,1", "if A is +, then B is –x", "O’odham;!Xóõ", "é"])
def test_short_texts_are_decoded_as_written(text, encoding):
    assert decode(text.encode(encoding), "")[0] == text


def test_a_missing_source_is_named():
    with pytest.raises(InputError, match="Did you mean grambank"):
        synheat.read("granbank")
    with pytest.raises(InputError, match=r"no file absent\.csv"):
        synheat.read("absent.csv")


def test_read_grid_gives_the_text_as_it_stands(saved):
    assert read_grid(saved('Title\n\na\t"b, c"\t 1.0\n')) == [["Title", "", ""], ["", "", ""], ["a", "b, c", "1.0"]]


def test_a_csv_needs_no_slow_import(saved):
    code = "import sys, synheat; synheat.read(sys.argv[1]); print({'pandas', 'numba', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code, saved(CLEAN)], text=True).strip() == "set()"
