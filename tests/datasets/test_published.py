import hashlib
import json

import pytest

import synheat
from synheat.datasets.registry import published
from synheat.io.writing import write

SHAPES = {
    "longobardi": (62, 83),
    "sswl": (252, 111),
    "pcm": (69, 94),
    "grambank": (2467, 195),
    "wals": (2660, 192),
    "ewave": (77, 235),
}


@pytest.mark.parametrize("name", SHAPES)
def test_by_name(name, dataset, data):
    for file, source in published()[name].files.items():
        assert hashlib.sha256((data / name / file).read_bytes()).hexdigest() == source["sha256"]
    table = dataset(name)
    assert table.shape == SHAPES[name]
    assert table.source.citation
    assert table.source.licence


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("longobardi/longobardi.csv", "longobardi"),
        ("pcm/table.txt", "pcm"),
        ("pcm/table.nex", "pcm"),
        ("pcm/FigS1.tsv", "pcm"),
        ("grambank/grambank_v.1.0.3.csv", "grambank"),
        ("wals", "wals"),
        ("ewave", "ewave"),
    ],
)
def test_by_path_without_options(path, name, data, cli):
    found = json.loads(cli("info", data / path, "--json").out)
    assert (found["languages"], found["parameters"]) == SHAPES[name]


def test_the_three_copies_of_pcm_agree(dataset, data):
    named = dataset("pcm")
    expected = {
        one.name.replace(" ", "_"): row.tolist() for one, row in zip(named.language_info, named.cells, strict=True)
    }
    for file in ("table.txt", "table.nex"):
        table = synheat.read(data / "pcm" / file, undefined="?")
        assert sorted(table.cells.tolist()) == sorted(expected.values())
        assert table.cells[0].tolist() == expected[table.languages[0]]


def test_metadata(dataset, data):
    def language(name, key):
        return dataset(name).language_info[dataset(name).languages.index(key)]

    assert language("longobardi", "Ka").name == "Kadiweu"
    assert language("pcm", "NCa").lineage == ("Indo-European", "Romance")
    assert language("pcm", "Ta").lineage == language("pcm", "Te").lineage == ("Dravidian",)
    assert language("grambank", "abad1241").lineage[:2] == ("Austronesian", "mala1545")
    assert language("grambank", "abun1252").lineage == ()
    assert language("wals", "aar").lineage == ("Afro-Asiatic", "Omotic", "South Omotic")
    assert language("wals", "nan").name
    assert dataset("sswl").parameter_info[0] == synheat.Parameter("01", description="Subject Verb")
    assert synheat.read(data / "sswl" / "sswl.xlsx").languages == dataset("sswl").languages
    assert (dataset("wals").cells >= 0).sum() == 76_475
    assert dataset("ewave").parameter_info[4].states == tuple("ABCD")
    assert (dataset("ewave").cells == synheat.UNDEFINED).any()


@pytest.mark.parametrize("to", ["csv", "nexus", "cldf"])
@pytest.mark.parametrize("name", SHAPES)
def test_converted_and_read_back(name, to, dataset, tmp_path):
    table = dataset(name)
    write(table, tmp_path / "out", to=to)
    back = synheat.read(tmp_path / "out")
    assert (back.languages, back.parameters) == (table.languages, table.parameters)
    assert [one.states for one in back.parameter_info] == [one.states for one in table.parameter_info]
    assert (back.cells == table.cells).all()
    if to == "cldf":
        assert (back.language_info, back.parameter_info) == (table.language_info, table.parameter_info)
