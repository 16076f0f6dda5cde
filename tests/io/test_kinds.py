"""One table, saved with the keys, extra rows, marks and classifications that people add."""

from itertools import zip_longest
from pathlib import Path

import pytest

import synheat
from synheat import InputError

PLAIN = [line.split(",") for line in (Path(__file__).parent / "spreadsheets/plain.csv").read_text().splitlines()]
HEADER, *BODY = PLAIN
TURNED = [["Feature", *(row[0] for row in BODY)], *map(list, list(zip(*PLAIN, strict=True))[1:])]
KEY = [["1", "present"], ["0", "absent"], ["?", "unknown"]]
QUESTIONS = [[name, f"Is there {name}?"] for name in HEADER[1:]]


def text(rows, mark=","):
    width = max(map(len, rows))
    return "\n".join(mark.join(row + [""] * (width - len(row))) for row in rows)


def beside(left, right):
    return [[*(a or [""] * len(left[0])), "", *(b or [])] for a, b in zip_longest(left, right)]


def with_column(heading, *cells):
    return text([[*row, cell] for row, cell in zip(PLAIN, [heading, *cells * 12], strict=False)], "\t")


@pytest.mark.parametrize(
    "rows",
    [
        beside(PLAIN, KEY),
        beside(PLAIN, [[], [], *KEY]),
        beside(PLAIN, [["Code", "Gloss"], *KEY]),
        beside(PLAIN, [["Feature", "Question"], *QUESTIONS]),
        beside([["Key", ""], *KEY], PLAIN),
        beside(TURNED, [[], ["Key"], *KEY]),
        [*PLAIN, [], ["Feature", "Description", "Source"], *([*row, "Abe 1990"] for row in QUESTIONS)],
        [HEADER, ["string", "binary", "binary", "int", "bool"], *BODY],
        [HEADER, list("mffff"), *BODY],
        [HEADER, ["Category", "Sounds", "Nouns", "", "Verbs"], *BODY],
        [HEADER, ["Weight", "1", "2", "1", "3"], *BODY],
        [[row[0], domain, *row[1:]] for row, domain in zip(TURNED, ["Domain", *"PNNV"], strict=True)],
        [["Family", *["Oran", "Telic"] * 6], *TURNED],
    ],
)
def test_what_stands_around_the_table_is_no_data(rows, parse, content):
    assert content(parse(text(rows))) == content(parse(text(PLAIN)))


def test_two_tables_side_by_side_are_not_joined_by_position(parse):
    other = [["language", "case"], *(row[:2] for row in BODY)]
    assert parse(text(beside(PLAIN, other))).shape == (12, 5)
    with pytest.raises(InputError, match="in different orders"):
        parse(text(beside(PLAIN, [other[0], *other[:0:-1]])))


def test_a_sparse_first_language_is_no_title(parse):
    assert parse(text([["Zulu", "both"], *BODY])).shape == (13, 4)
    assert parse(text([["Zulu"], *BODY]), rows={1: "language"}).shape == (13, 4)
    assert "`header=False`" in parse("Zulu,OVS,both\nEwe,SVO,Post\nKet,SOV,Post\nGa,SVO,Pre\n").notes[0]


@pytest.mark.parametrize("cell", ["a:{0};b:{1};c:0;d:1", "a={0} b={1}", '{{"a": {0}, "b": {1}, "c": 0}}'])
def test_packed_cells_are_refused(cell, parse):
    rows = [["code", "name", "features"], *([row[0][:4], row[0], cell.format(*row[1:])] for row in BODY)]
    with pytest.raises(InputError, match="holds several parameters"):
        parse(text(rows, "\t"))


def test_a_long_table_of_questions(parse, content):
    rows = [[name, row[0], cell] for row in BODY for name, cell in zip(HEADER[1:], row[1:], strict=True)]
    long = text([["Question", "Village", "Answer"], *rows])
    assert content(parse(long)) == content(parse(text(PLAIN)))
    assert parse(long, columns={"tone": "ignore"}).shape == (12, 3)


@pytest.mark.parametrize("cells", ["na an", "NA AN/NA", "N/A A/N", "O/V V/O", "A~B B~A A", "1&2 2&1 1"])
def test_two_states(cells, parse):
    table = parse(with_column("order", *cells.split()))
    assert (len(table.parameter_info[-1].states), table.cells.min()) == (2, 0)


def test_a_double_dash_beside_minus(parse):
    signs = "language,A\nEwe,+\nKet,-\nLak,--\n"
    with pytest.raises(InputError, match=r"`unknown=\['--'\]`"):
        parse(signs)
    assert parse(signs, unknown="--").text().ravel().tolist() == ["1", "0", "?"]
    assert len(parse(signs, state="--").parameter_info[0].states) == 3


@pytest.mark.parametrize(
    "cells",
    ["0|1|0,1|0,25|0,33|0,5|0,75", "1 500|3 000|4 500|800|12 000", "2k|1.5M|30k|400|7M", "5|50|80|300|90|45"],
)
def test_measurements_are_set_aside(cells, parse):
    assert parse(with_column("size", *cells.split("|"))).shape == (12, 4)


@pytest.mark.parametrize("gap", ["-", "none", "n/a"])
def test_a_mark_for_no_code_is_no_id(gap, parse):
    assert parse(f"ISO,language,A\newe,Ewe,1\n{gap},Old Ket,0\n").languages == ("Ewe", "Old Ket")


@pytest.mark.parametrize("path", ["{} - {}", "{}: {}", "{} → {}", "{} ({})"])
def test_a_family_with_its_branch(path, parse):
    cells = path.format("Oran", "North"), "Oran", "Telic", "Wuvan"
    for table in (
        parse(with_column("Family", *cells)),
        parse(with_column("Kin", *cells), columns={"Kin": "family"}),
    ):
        assert [one.lineage for one in table.language_info[:2]] == [("Oran", "North"), ("Oran",)]
    assert parse(with_column("Family", *cells), columns={"Family": "family"}).language_info[0].family == cells[0]


@pytest.mark.parametrize("group", ["Pidgin", "Deaf sign language", "Creoles and Pidgins", "unaffiliated"])
def test_a_group_that_is_no_family_is_noted_and_can_be_kept(group, parse):
    table = parse(given := with_column("Family", group, "Oran"))
    assert table.language_info[0].family == ""
    assert f"Read as no family: {group} (6 languages). To keep one as a family, add `state=" in table.notes[-1]
    kept = parse(given, state=group)
    assert kept.language_info[0].family == synheat.read(kept.to_frame()).language_info[0].family == group


def test_families_that_are_written_once_are_noted(parse):
    assert "No two languages" in parse(with_column("Family", "Oran", *[""] * 5, "Telic", *[""] * 5)).notes[-1]


def test_north_america_is_an_area(parse):
    assert parse(with_column("Macroarea", "NA", "SA")).language_info[0].area == "NA"
    assert parse(with_column("Macroarea", "NA", "Africa")).language_info[0].area == ""
