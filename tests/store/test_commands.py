import csv
import io
import json
import re
import shlex
from dataclasses import replace
from pathlib import Path

import networkx as nx
import pytest
from stored_formats import small_table

import synheat
from synheat.io.tidy import unguard
from synheat.store import saving
from synheat.store.tables import TABLES

NAMES = ["=1+1", "<b>x</b>", "O'odham", "!Xóõ", 'Arabic, "Gulf"', "a & b; (c)", "{0}", "a\nb", "c\td", "bell\x07"]


@pytest.fixture
def undrawn(monkeypatch):
    """Most of a run's time goes into figures, which these tests do not look at."""
    monkeypatch.setattr(saving.Draft, "draw", lambda *_: {})


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "private folder" / "my table.csv"
    synheat.write(small_table(), path)
    return path


def rows(path):
    with open(path, encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def test_analyze_and_then_report_in_another_format(cli, table, monkeypatch):
    ran = cli("analyze", table)
    folder = Path("synheat-my-table")
    assert ran.code == 0, ran.err
    assert "10 parameters across 80 languages" in ran.out
    assert str(folder / "report.html") in ran.out.splitlines()[-1]
    assert "Drawing the figures" in ran.err
    assert {path.stem for path in folder.glob("tables/*")} == {*TABLES, "reduced"} - {"effects", "signal", "audit"}
    figures = {path.stem for path in folder.glob("figures/*.svg")}
    assert len(figures) > 5
    result = (folder / "result.json").read_bytes()

    monkeypatch.setattr("synheat.stages.run", pytest.fail)
    assert cli("report", folder, "--format", "pdf").code == 0
    assert {path.name for path in folder.glob("figures/*")} == {f"{name}.pdf" for name in figures}
    assert all(path.read_bytes().startswith(b"%PDF") for path in folder.glob("figures/*"))
    assert (folder / "result.json").read_bytes() == result


def test_the_command_shown_repeats_the_run_and_names_no_folder(cli, table, contents, monkeypatch, undrawn):
    families = table.with_name("their families.csv")
    families.write_text(
        "ID,family\n" + "".join(f"{one.id},{one.family}\n" for one in small_table().language_info[1:])
    )
    options = ["--languages", families, "--unknown", "n/a", "--no-transpose", "--distance", "l1", "--nearest", "2"]
    assert cli("analyze", table, *options, "--dims", "3", "--seed", "4", "--out", "first").code == 0
    first = contents(Path("first"))
    assert not [name for name, content in first.items() if content and b"private folder" in content]

    monkeypatch.chdir(table.parent)
    assert cli(*shlex.split(json.loads(first["result.json"])["command"])[1:]).code == 0
    assert contents(Path("synheat-my-table")) | {".synheat-analysis.json": None} == first | {
        ".synheat-analysis.json": None
    }


def test_a_result_sent_alone_remakes_the_same_folder(cli, analysis, tmp_path, contents, monkeypatch, undrawn):
    folder, sent = analysis.save(tmp_path / "own"), tmp_path / "sent"
    sent.mkdir()
    (sent / "result.json").write_bytes((folder / "result.json").read_bytes())
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    assert cli("report", sent / "result.json", "--open").code == 0
    assert opened == [(sent / "report.html").as_uri()]
    assert contents(sent) | {".synheat-analysis.json": None} == contents(folder) | {".synheat-analysis.json": None}


def test_the_folder_is_checked_before_computing(cli, table, monkeypatch):
    Path("report.html").write_text("mine")
    monkeypatch.setattr("synheat.stages.run", pytest.fail)
    ran = cli("analyze", table, "--out", ".")
    assert (ran.code, Path("report.html").read_text()) == (2, "mine")
    assert "report.html, and synheat did not write it" in ran.err


def test_a_run_never_replaces_its_own_input(cli, analysis, tmp_path, undrawn):
    analysis.save(tmp_path)
    ran = cli("analyze", tmp_path / "tables" / "reduced.csv", "--out", tmp_path, "--overwrite")
    assert ran.code == 2
    assert "would replace" in ran.err


@pytest.mark.parametrize(
    "arguments", [["analyze", "none.csv"], ["analyze", "example", "--dims", "0"], ["report", "."]]
)
def test_a_mistake_leaves_no_folder(cli, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    assert cli(*arguments).code == 2
    assert not list(tmp_path.iterdir())


def test_an_unknown_format(analysis, tmp_path):
    with pytest.raises(synheat.OptionError, match="svg"):
        analysis.save(tmp_path, format="jpeg")


def test_the_smallest_table(tmp_path):
    folder = synheat.analyze(synheat.Table.from_codes([[1, 0], [1, 1]]), distance="l1").save(tmp_path)
    assert synheat.load(folder).skipped
    assert not (folder / "tables" / "relations.csv").exists()


def test_names_stay_text(tmp_path, undrawn):
    table = small_table()
    languages = [replace(one, id=name) for one, name in zip(table.language_info, NAMES, strict=False)]
    parameters = [replace(one, id=name) for one, name in zip(table.parameter_info, NAMES, strict=True)]
    table = replace(table, language_info=(*languages, *table.language_info[10:]), parameter_info=tuple(parameters))
    folder = synheat.analyze(table).save(tmp_path)

    written = [row["name"] for row in rows(folder / "tables" / "nodes.csv")]
    assert "'=1+1" in written
    assert sorted(map(unguard, written)) == sorted(NAMES)
    assert [unguard(row["language"]) for row in rows(folder / "tables" / "reduced.csv")] == list(table.languages)
    assert sorted(nx.read_graphml(folder / "graph.graphml")) == sorted([*NAMES[:-1], r"bell\u0007"])
    assert synheat.load(folder).table.parameters == tuple(NAMES)

    from commonnexus import Nexus

    newick = Nexus(f"#NEXUS BEGIN TREES; TREE t = {(folder / 'tree.nwk').read_text(encoding='utf-8')} END;")
    leaves = {leaf.unquoted_name for leaf in newick.TREES.TREE.newick.get_leaves()}
    assert leaves >= {" ".join(name.split()) for name in NAMES}


def test_graphml_holds_the_graph(analysis):
    read = nx.read_graphml(io.BytesIO(analysis.graph.to_graphml().encode()))
    assert nx.to_dict_of_dicts(read) == nx.to_dict_of_dicts(analysis.graph.to_networkx())
    assert read.number_of_edges() > 0
    assert dict(read.nodes(data="degree")) == dict(read.degree)
    assert read.graph["t"] == analysis.graph.t


def test_components_and_cliques_as_tables():
    kite = dict.fromkeys([("A", "B"), ("B", "C"), ("A", "C"), ("C", "D"), ("E", "F")], 1)
    found = synheat.structure(synheat.epsilon_graph(synheat.Distances.from_pairs(kite), epsilon=2))
    assert list(zip(*found.component_columns().values(), strict=True)) == [
        (1, 4, 4, 1, 1, "C"),
        (2, 2, 1, 0, 1, "E"),
    ]
    assert found.clique_columns() == {"clique": [1, 1, 1], "size": [3, 3, 3], "name": ["A", "B", "C"]}


def test_the_manual_names_every_table_and_column(analysis):
    manual = (Path(__file__).parents[2] / "docs" / "results.md").read_text(encoding="utf-8")
    for name, table in TABLES.items():
        (line,) = [line for line in manual.splitlines() if line.startswith("|") and f"`{name}.csv`" in line]
        named = set(re.findall(r"`(\w+)`", line))
        rest = {
            re.sub(r"_shuffled.*|(?<!clustering)_sd$", "", column)
            for column in table(analysis) or ()
            if column not in named
        }
        assert rest <= named, name
