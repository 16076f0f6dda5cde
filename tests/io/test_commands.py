"""``info`` and ``convert``, and output that is whole or absent."""

import csv
import json

import pytest
from commonnexus import Nexus
from pycldf import Dataset

import synheat
from synheat import OptionError
from synheat.io import safe

NAMES = ["=1+1", "<b>x</b>", "O'odham", "!Xóõ", "Arabic, Gulf", "Even_1", "a [b]; c", "end", "nan"]
TEXT = "language;family;lat;lon;@case;Word order;Same;Never;Blank\n" + "".join(
    f'"{name}";Kru;{k}.5;-3;{"+-0?"[k % 4]};{["SOV", "=V2", "no order"][k % 3]};{"+-0?"[k % 4]};-;\n'
    for k, name in enumerate(NAMES)
)


def test_info(cli, saved):
    path = saved(TEXT)
    found = json.loads(cli("info", path, "--json").out)
    counts = [found[key] for key in ("languages", "parameters", "known", "unknown", "undefined")]
    assert counts == [9, 5, 28, 13, 4]
    assert found["constant_parameters"] == ["Blank", "Never"]
    assert found["identical_parameters"] == [["@case", "Same"]]
    words = cli("info", path).out
    for part in ("9 languages x 5 parameters", "Read as undefined: '0'", "(@case, Same)", "under 10%: Blank"):
        assert part in words


@pytest.mark.parametrize("to", ["csv", "nexus", "cldf"])
def test_each_format_reads_back(to, cli, saved, tmp_path, content):
    table = synheat.read(saved(TEXT))
    assert list(table.languages) == NAMES
    assert cli("convert", saved(TEXT), "--to", to, "--out", tmp_path / "out").code == 0
    back = synheat.read(tmp_path / "out")
    assert (back.languages, back.parameter_info) == (table.languages, table.parameter_info)
    assert content(back) == content(table)


def test_csv_has_no_formulas(cli, saved):
    lines = cli("convert", saved(TEXT)).out.splitlines()
    assert lines[0].startswith("language,family,latitude,longitude,")
    lines = [",".join(row[:1] + row[4:]) for row in csv.reader(lines)]
    assert lines[0] == "language,'@case,Word order,Same,Never,Blank"
    assert lines[1:4] == ["'=1+1,1,SOV,1,0,?", "<b>x</b>,0,'=V2,0,0,?", "O'odham,undefined,no order,undefined,0,?"]


def test_another_parser_reads_our_nexus(cli, saved):
    matrix = Nexus(cli("convert", saved(TEXT), "--to", "nexus").out).characters.get_matrix(labeled_states=True)
    assert list(matrix) == NAMES
    assert (matrix["O'odham"]["Word order"], matrix["=1+1"]["@case"]) == ("no order", "1")


def test_our_cldf_is_valid(cli, saved, tmp_path):
    cli("convert", saved(TEXT), "--to", "cldf", "--out", tmp_path / "out")
    assert Dataset.from_metadata(tmp_path / "out" / "StructureDataset-metadata.json").validate()
    assert synheat.read(tmp_path / "out").language_info == synheat.read(saved(TEXT)).language_info


def test_impossible_conversions(cli, saved, tmp_path):
    path = saved(TEXT)
    for options, message in (
        (["--to", "nexsus"], "Did you mean nexus"),
        (["--to", "cldf"], "--out"),
        (["--out", tmp_path / "t.xlsx"], "cannot be written"),
        (["--out", path], "exists already"),
        (["--out", path / "t.csv"], "cannot be written"),
        (["--to", "cldf", "--out", tmp_path], "exists already"),
    ):
        ran = cli("convert", path, *options)
        assert (ran.code, ran.out) == (2, "")
        assert message in ran.err
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text(encoding="utf-8") == TEXT


@pytest.mark.parametrize("new", [safe.new_file, safe.new_folder])
def test_interrupted_output_leaves_nothing(new, tmp_path):
    with pytest.raises(KeyboardInterrupt), new(tmp_path / "out"):
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("new", [safe.new_file, safe.new_folder])
def test_a_file_that_appears_meanwhile_is_kept(new, tmp_path):
    with pytest.raises(OptionError, match="exists already"), new(tmp_path / "out"):
        (tmp_path / "out").write_text("mine")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_info_names_flags_where_python_names_keywords(options, cli, saved):
    path = saved("language,A,B\nEwe,1,-\nKet,0,1\n")
    assert "`undefined=['-']`" in " ".join(synheat.read(path).notes)
    printed = cli("info", path, *options).out
    assert "add --undefined=-." in printed and "`" not in printed
