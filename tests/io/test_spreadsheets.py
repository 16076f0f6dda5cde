"""Invented files that stand for published ones, and the options that overrule each decision."""

import random
from pathlib import Path

import pytest

import synheat
from synheat import InputError, OptionError

FILES = Path(__file__).with_name("spreadsheets")
PLAIN = (FILES / "plain.csv").read_text()


def read(name, **options):
    return synheat.read(FILES / name, **options)


def families(table):
    return sorted({one.family for one in table.language_info})


def with_column(heading, cells, text=PLAIN):
    cells = [heading, *cells.split() * 12]
    return "\n".join(f"{line},{cell}" for line, cell in zip(text.splitlines(), cells, strict=False))


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("key-beside.xlsx", (5, 8)),
        ("type-row.tsv", (12, 4)),
        ("long.tsv", (12, 4)),
        ("cover-sheet.xlsx", (12, 4)),
        ("labels-above.csv", (12, 4)),
        ("order-first.csv", (30, 8)),
        ("order-middle.csv", (30, 8)),
        ("order-last.csv", (30, 8)),
        ("sparse.csv", (60, 4)),
        ("ratio.csv", (60, 2)),
        ("speakers.csv", (400, 3)),
        ("xy.csv", (12, 4)),
    ],
)
def test_shape(name, shape):
    assert read(name).shape == shape


def test_names():
    assert read("long.tsv").parameters == read("plain.csv").parameters
    assert read("labels-above.csv").parameters == ("p", "t", "m", "s")
    assert read("labels-above.csv").parameter_info[2].description == "Nasal"
    assert read("na-id.csv").languages == read("plain.csv").languages
    assert read("no-header-words.csv").shape[0] == 14


def test_states():
    assert read("na-an.csv").parameter_info[0].states == ("AN", "NA")
    assert read("count.csv").parameter_info[0].states[-2:] == ("11", "12")
    assert "add `undefined=['NA']`" in " ".join(read("na-beside-question.csv").notes)
    dashes = read("double-dash.csv")
    assert ({one.states for one in dashes.parameter_info}, (dashes.cells < 0).sum()) == ({("0", "1")}, 16)


def test_descent_and_place():
    for name in ("path-languages.csv", "levels-languages.csv"):
        assert families(read("plain.csv", languages=FILES / name)) == ["Oran", "Telic", "Wuvan"]
    assert families(read("type-row.tsv")) == ["Oran", "Telic", "Wuvan"]
    assert [one.family for one in read("pseudo-family.csv").language_info[:6]] == [*[""] * 4, "Oran", "Telic"]
    first = read("xy.csv").language_info[0]
    assert (first.latitude, first.longitude) == (-4.25, -60.5)


def test_a_file_without_families_says_so(saved):
    path = saved("language,area,Sippe\nMenadu,East,Oran\nDisare,West,Telic\n", "l.csv")
    assert "l.csv gives no families" in " ".join(read("plain.csv", languages=path).notes)
    assert families(read("plain.csv", languages=path, columns={"Sippe": "family"})) == ["", "Oran", "Telic"]


def test_refusals_name_an_option_that_works(cli):
    for name, flags in (("case.csv", "--match-case"), ("merged-codings.csv", "--state 0")):
        assert flags in cli("info", FILES / name).err
        assert cli("info", FILES / name, *flags.split()).code == 0
    assert len(read("case.csv", match_case=True).parameter_info[0].states) == 6
    assert set(read("merged-codings.csv", state="0").cells.flat) == {0, 1}
    with pytest.raises(InputError, match="holds several parameters"):
        read("packed.tsv")


@pytest.mark.parametrize("heading", ["Source", "Location"])
def test_a_note_that_may_be_a_parameter(heading, parse, saved, cli):
    text = with_column(heading, "prefix suffix both")
    assert f"--column {heading}=parameter or --column {heading}=ignore" in cli("info", saved(text)).err
    assert cli("info", saved(text), "--column", f"{heading}=parameter").code == 0
    assert parse(text, columns={heading: "parameter"}).shape == (12, 5)
    assert parse(text, columns={heading: "ignore"}).shape == (12, 4)
    assert parse(with_column(heading, "Abe1990 Ng2001")).shape == (12, 4)
    assert parse(with_column(heading, "1 0")).shape == (12, 5)


@pytest.mark.parametrize("name", ["Sum", "Mean", "Count", "Name", "iso"])
def test_a_language_may_have_the_name_of_a_heading(name, parse):
    assert parse(f"{PLAIN}{name},1,0,1,0\n").shape == (13, 4)


def test_a_row_that_may_be_no_language(parse):
    text = PLAIN + "string,both,both,both,both\n"
    with pytest.raises(InputError, match=r"'string': 'language'.* or .*'string': 'ignore'"):
        parse(text)
    assert parse(text, rows={"string": "language"}).shape == (13, 4)
    assert parse(text, rows={14: "ignore"}).shape == (12, 4)
    assert parse(text, rows={"string": "description"}).parameter_info[0].description == "both"
    assert parse(PLAIN + "Total,1,0,1,0\n", rows={"Total": "language"}).shape == (13, 4)


@pytest.mark.parametrize(
    "text", ["Ewe,both,1\nKet,1,0\nLak,0,1\n", "Ewe,SVO,Post,a\nKet,SOV,Post,b\nGa,VSO,Pre,c\n"]
)
def test_a_first_row_that_may_be_no_header(text, parse):
    with pytest.raises(InputError, match="`header=True` or `header=False`"):
        parse(text)
    assert len(parse(text, header=False).languages) == 3


def test_a_language_with_rare_states_is_kept(parse):
    assert "Zulu" in parse(PLAIN + "\nZulu,both,,,\n").languages
    assert "Zulu" in parse("language,A,B\nEwe,2,3\nKet,4,1\nLak,0,5\nZulu,12,30\n").languages


def test_the_sheet_of_one_language_is_refused(parse):
    with pytest.raises(InputError, match="none headed language"):
        parse("ID,Feature,Value,Source\nF1,tone,1,Abe\nF2,dual,0,Abe\n")


def test_notes_in_a_transposed_table_are_no_languages(parse):
    table = parse("Feature,Ewe,Comments,Ket,Page,My notes\nA,1,check,0,,\nB,0,,0,12,\nC,1,,1,,\n")
    assert table.languages == ("Ewe", "Ket")


def test_a_long_table_whose_parameters_are_unclear(parse):
    text = "a,b,doculect,value\nx,p,Ewe,1\ny,q,Ewe,0\nx,p,Ket,1\ny,r,Ket,1\n"
    with pytest.raises(InputError, match="names the parameters"):
        parse(text)
    assert parse(text, columns={"a": "parameter"}).shape == (2, 2)


def test_columns_take_the_roles_given(parse):
    assert read("na-id.csv", columns={"Glottocode": "language"}).languages[3] == "NA"
    assert read("plain.csv", columns={"*a*e": "ignore", 2: "ignore"}).parameters == ("dual", "copula")
    assert read("ratio.csv", columns={"ERG_DEGREE": "parameter"}).shape == (60, 3)
    assert read("long.tsv", columns={"STRUCTURE_ID": "parameter"}).parameters == ("1", "2", "3", "4")
    assert len(families(read("no-header-words.csv", columns={3: "family"}))) == 4
    long = "a,b,c,d\n1,OV,Ewe,x\n0,OV,Ket,y\n"
    assert parse(long, columns={"a": "value", "b": "parameter", "c": "language"}).languages == ("Ewe", "Ket")


def test_the_header_can_be_named(parse):
    assert parse("a,b,c,d,e\n" + PLAIN, rows={2: "header"}).parameters == read("plain.csv").parameters


def test_options_follow_the_file_when_it_is_transposed(parse):
    text = "x,Gloss,Ewe,Ket,Old\nSippe,,Kwa,Yeniseian,Kwa\na,OV,0,1,1\nb,Case,0,1,0\nc,Dual,1,1,0\n"
    columns, rows = {"Gloss": "parameter", "x": "ignore", "Old": "ignore"}, {2: "family", "Dual": "ignore"}
    table = parse(text, transpose=True, columns=columns, rows=rows)
    assert (table.languages, table.parameters) == (("Ewe", "Ket"), ("OV", "Case"))
    assert families(table) == ["Kwa", "Yeniseian"]


@pytest.mark.parametrize("names", ["tone\ndual\narticle\ncopula\n", "language,tone,dual,article,copula"])
def test_parameters_take_their_names_from_a_file(names, parse, saved, content):
    table = parse(PLAIN.partition("\n")[2], parameter_names=saved(names, "names.txt"))
    assert content(table) == content(read("plain.csv"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": {"tune": "ignore"}}, "Did you mean tone"),
        ({"columns": {"tone": "famly"}}, "Did you mean family"),
        ({"state": "tune=NA"}, "Did you mean tone"),
        ({"columns": ["tone"]}, "takes a dictionary"),
        ({"columns": {"tone": "value"}}, "three roles"),
        ({"rows": {"Nobody": "ignore"}}, "nothing called 'Nobody'"),
        ({"rows": {2: "family"}}, "Choose from language"),
        ({"parameter_names": ["a"]}, "has 1 name, but .* needs 4"),
    ],
)
def test_an_option_that_does_not_fit_is_refused(options, message):
    with pytest.raises(OptionError, match=message):
        read("plain.csv", **options)


def test_metadata_does_not_count_as_parameters(parse, monkeypatch):
    monkeypatch.setattr("synheat.io.limits.PARAMETERS", 4)
    assert parse(with_column("family", "Oran Telic")).shape == (12, 4)


CODINGS = [
    "1 0",
    "1 0 ? NA",
    "+ - 0",
    "+ -",
    "yes no -",
    "SOV SVO svo VSO SOV/SVO SVO/SOV",
    "1 2 3",
    "AN NA",
    "0.25 0.125",
]
ODD_ROWS = [
    "Total 12 7",
    "Sum 1 0",
    "Odd both optional",
    "Bare",
    "Hedged 1? 0?",
    " 25% 75%",
    "Gloss a_b c_d e_f g_h i_j",
]


def random_table(rng):
    """A header and rows, with mixed codings, metadata, and rows that may be no language."""
    size, codings = rng.choice([8, 12, 30]), rng.sample(CODINGS, rng.choice([1, 1, 2]))
    columns = {
        f"P{j}": rng.choices([*rng.choice(codings).split() * 3, ""], k=size) for j in range(rng.randint(2, 6))
    }
    odd = [row.split(" ") for row in rng.sample(ODD_ROWS, rng.randint(0, 2))]
    for j, cells in enumerate(columns.values(), 1):
        cells += ["".join(row[j : j + 1]).replace("_", " ") for row in odd]
    others = {
        "family": rng.choices(["Oran", "oran", "Telic", "Pidgin", ""], k=size),
        "Notes": rng.choices(["", "see text", "check"], k=size),
        "Village": [f"place {k}" for k in range(size)],
        "No.": [str(k + 1) for k in range(size)],
    }
    columns |= {key: others[key] + [""] * len(odd) for key in rng.sample(sorted(others), rng.randint(0, 3))}
    columns["language"] = [*(f"lang{k}" for k in range(size)), *(row[0] for row in odd)]
    return list(columns), [list(row) for row in zip(*columns.values(), strict=True)]


def outcome(header, rows):
    try:
        table = synheat.read([header, *rows])
    except InputError:
        return None
    return table.to_frame().to_dict("index"), set(table.language_info), set(table.parameter_info)


def test_shuffling_rows_and_columns_changes_nothing():
    rng, opened = random.Random(0), 0
    files = [name for name in sorted(FILES.glob("*.csv")) if name.read_text().startswith("language,")]
    known = [[line.split(",") for line in name.read_text().splitlines()] for name in files]
    for header, rows in [*((one[0], one[1:]) for one in known), *(random_table(rng) for _ in range(150))]:
        expected = outcome(header, rows)
        opened += expected is not None
        for _ in range(3):
            order = rng.sample(range(len(header)), len(header))
            top, *shuffled = ([row[j] for j in order] for row in (header, *rng.sample(rows, len(rows))))
            assert outcome(top, shuffled) == expected, (top, shuffled)
    assert opened > 100
