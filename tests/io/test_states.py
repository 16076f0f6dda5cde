import pytest

import synheat
from synheat import InputError, OptionError
from synheat.table import BINARY


@pytest.fixture
def column(parse):
    """Reads a table whose parameters A, B, ... have these cells."""

    def read(*columns, **options):
        rows = (";".join([f"lang{k}", *cells]) for k, cells in enumerate(zip(*columns, strict=True)))
        return parse("\n".join([";".join(["language", *"ABC"[: len(columns)]]), *rows]), **options)

    return read


def cells(table, j=0):
    return table.text()[:, j].tolist()


@pytest.mark.parametrize(
    "pair",
    [
        "1 0",
        "1.0 0.00",
        "1.00E+00 0E+00",
        "Yes NO",
        "TRUE false",
        "+ -",
        "+ –",
        "+ −",
        "y n",
        "present absent",
        "1 -1",
        "＋ －",
    ],
)
def test_plus_is_one_however_it_is_spelled(pair, column):
    plus, minus = pair.split()
    table = column([minus, f" {plus}\xa0", plus.swapcase()])
    assert table.parameter_info[0].states == BINARY
    assert table.cells[:, 0].tolist() == [0, 1, 1]


def test_blanks_are_unknown_unless_named(column):
    words = ["1", "0", "?", "", "NA", "N/A", "NaN"]
    assert cells(column(words)) == ["1", "0", *"?????"]
    assert "'N/A' (1 cell)" in " ".join(column(words).notes)
    assert cells(column(words, undefined="n/a")) == ["1", "0", "?", "?", "?", "undefined", "?"]
    assert cells(column(words, undefined=[""]))[2:4] == ["?", "undefined"]
    assert cells(column(["1", "0", "9.0"], unknown=[9])) == ["1", "0", "?"]
    with pytest.raises(OptionError, match="both"):
        column(words, unknown=["x"], undefined=["X"])


def test_zero_among_signs_is_undefined(column):
    table = column(["+", "–", "0"], ["0", "0", "0"])
    assert [cells(table, j) for j in range(2)] == [["1", "0", "undefined"], ["undefined"] * 3]
    assert table.notes[-1].startswith("Read as undefined: '0' (4 cells). To read a mark otherwise")
    assert cells(column(["+", "-", "0"], state="0")) == ["+", "-", "0"]
    assert cells(column(["+", "-", "+"], ["0", "1", "0"]), 1) == ["0", "1", "0"]
    assert cells(column(["+1", "-1", "0"])) == ["1", "0", "undefined"]
    assert cells(column(["+", "0", "0"])) == ["1", "0", "0"]


def test_a_dash_among_ones_and_zeros_is_unknown(column):
    table = column(["1", "0", "-"], ["-", "0", "0"], ["SOV", "-", "SVO"])
    assert [cells(table, j) for j in range(3)] == [["1", "0", "?"], ["?", "0", "0"], ["SOV", "?", "SVO"]]
    assert cells(column(["1", "0", "-"], undefined="-")) == ["1", "0", "undefined"]


def test_minus_one_beside_zero_must_be_settled(column):
    with pytest.raises(InputError, match=r"`undefined=\['0'\]`"):
        column(["1", "0", "-1"])
    assert cells(column(["1", "0", "-1"], undefined="0")) == ["1", "undefined", "0"]
    assert cells(column(["1", "0", "-1"], unknown="-1")) == ["1", "0", "?"]
    assert cells(column(["1", "0", "-1"], ["2", "2", "1"])) == ["1", "0", "-1"]


@pytest.mark.parametrize(
    ("words", "states"),
    [
        ("3 1 2.0 10 1", "1 2 3 10"),
        ("SVO sov SOV SOV None", "None SOV SVO"),
        ("A A. B A", "A B"),
        ("F N N F", "F N"),
        ("null overt null", "null overt"),
        ("yes Y no both both yes", "both no yes"),
        ("+ - ± + -", "+ - ±"),
    ],
)
def test_categories_are_sorted_whatever_the_order_of_rows(words, states, column):
    for order in (words.split(), words.split()[::-1]):
        assert column(order).parameter_info[0].states == tuple(states.split())


@pytest.mark.parametrize(
    ("columns", "mark", "options", "read"),
    [
        ("+ - 0, 0 1 0", "0", {"undefined": "0", "state": "B=0"}, "1 0 undefined, 0 1 0"),
        ("1 0 + -", "0", {"state": "0"}, "1 0 1 0"),
        ("+ - +, 1 0 -", "-", {"unknown": "B=-"}, "1 0 1, 1 0 ?"),
        ("+ - +, SOV SVO -", "-", {"state": "-"}, "1 0 1, SOV SVO -"),
        ("AN NA AN, 1 0 NA", "NA", {"unknown": "B=NA"}, "AN NA AN, 1 0 ?"),
        ("P p P", "P", {"match_case": True}, "P p P"),
        ("P+s p+S P+s", r"P\+s", {"match_case": False}, "P+s P+s P+s"),
    ],
)
def test_two_plausible_readings_need_an_option(columns, mark, options, read, column):
    columns = [one.split() for one in columns.split(",")]
    with pytest.raises(InputError, match=f"'{mark}'.*`{next(iter(options))}="):
        column(*columns)
    assert column(*columns, **options).text().T.tolist() == [one.split() for one in read.split(",")]


@pytest.mark.parametrize("tick", ["1", "✓", "x"])
def test_a_dash_beside_ticks_is_a_state(tick, column):
    assert (column([tick, "-", tick], ["-", "-", "-"]).cells >= 0).all()


@pytest.mark.parametrize("words", ["SOV/SVO SVO/SOV svo,sov", "0/1 (01) 1/0 {1,0}", "kin|body body/kin"])
def test_a_list_is_one_state_in_any_order(words, column):
    words = words.split()
    assert len(column(words).parameter_info[0].states) == 1
    assert len(column(words, state=words[1]).parameter_info[0].states) == 2
    assert cells(column([*words, "a"], unknown=words[1])) == [*"?" * len(words), "a"]


def test_a_table_keeps_its_states_when_read_again(column):
    table = column(["NA", "P", "p", "x"], ["1", "0", "-", "0"], state=["NA", "-"], match_case=True)
    assert synheat.read(table, unknown="x").text().T.tolist() == [["NA", "P", "p", "?"], ["1", "0", "-", "0"]]


@pytest.mark.parametrize("word", ["(1)", "l", "O", "11", "yse"])
def test_an_odd_word_stays_and_is_named(word, column):
    table = column(["1", "0", word, "0", "1"])
    assert cells(table)[2] == word
    assert f"{word!r} (in A)" in " ".join(table.notes)


def test_other_odd_words_are_pointed_out(column):
    assert "'maybe' (in A)" in " ".join(column(["1", "0", "maybe", "0"]).notes)
    assert "'9' (in A)" in " ".join(column(["1", "0", "9", "9"]).notes)
    assert cells(column(["SOV", "SOV?", "SVO"])) == ["SOV", "?", "SVO"]
    assert cells(column(["1", "1?", "0"])) == ["1", "?", "0"]
    assert cells(column(["1", "NULL", "0"])) == ["1", "?", "0"]
    assert "No cell is minus" in " ".join(column(["1", "", "1"], ["x", "x", ""]).notes)
