"""The commands over distances, graphs and relations, as a user runs them."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import synheat
from synheat.cli.main import COMMANDS


@pytest.mark.parametrize(
    ("arguments", "header"),
    [
        ("info --parameters", "parameter,coverage,states,description"),
        ("distances", "a,b,distance,overlap"),
        ("distances --to matrix", ",ObjVerb,Postpos"),
        ("graph", "a,b,distance,weight"),
        ("graph --of languages", "a,b,distance,weight"),
        ("graph --farthest 1 --distance l1 --show nodes", "name,"),
        ("graph --show components", "component,"),
        ("graph --show cliques", "clique,"),
        ("graph --show heat", "a,b,heat"),
        ("graph --distance l1 --show chance", "a,b,"),
        ("graph --show graphml", "<"),
        ("embed --dims 3", "name,component,psi1,psi2,psi3"),
        ("embed --project", "name,"),
        ("sweep", "epsilon,edges,components,connectivity,triangles_mean,clustering_mean,clustering_sd"),
        ("sweep --over nearest --distance jaccard", "n,edges"),
        ("sweep --distance l1 --show fit", "parameter,"),
        ("sweep --distance l1 --show shuffled --steps 20", "epsilon,"),
        ("landscape", "epsilon,t,variance,outliers"),
        ("relations", "a,b,score,sign,p,q,overlap"),
        ("relations --pair Prepos Postpos", "language,name,lineage"),
        ("clusters", "cluster,parameter"),
    ],
)
def test_output_starts_with_the_documented_columns(cli, arguments, header):
    command, *options = arguments.split()
    ran = cli(command, "example", *options)
    assert ran.code == 0
    assert ran.out.startswith(header)
    assert ran.out.count("\n") > 2
    assert "simulated" in ran.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("graph --epsilon 15", "--distance l1"),
        ("landscape --epsilon 15", "--distance l1"),
        ("graph --epsilon 0.5 --nearest 2", "only one"),
        ("graph --distance euclid", "no distance"),
        ("graph --of languages --distance dependence", "between parameters"),
        ("graph --t 0", "--t"),
        ("graph --epsilon nan", "--epsilon"),
        ("embed --dims 0", "--dims"),
        ("sweep --min-parameter-coverage 2", "between 0 and 1"),
        ("relations --q 5", "--q"),
        ("relations --pair Dual Dula", "Did you mean Dual"),
        ("clusters --min-score 2", "--min-score"),
    ],
)
def test_an_impossible_option_gets_one_message(cli, arguments, words):
    command, *options = arguments.split()
    ran = cli(command, "example", "--quiet", *options)
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert words in ran.err


def test_all_lists_every_pair_and_the_default_only_those_that_stand(cli):
    assert len(cli("relations", "example", "--all").rows) == 30 * 29 / 2
    assert max(float(row["q"]) for row in cli("relations", "example").rows) <= 0.05


def test_a_language_with_hardly_any_cells_gets_no_edges_by_default():
    table = synheat.read("example")
    cells = table.cells.copy()
    cells[0, 1:] = synheat.UNKNOWN
    sparse = replace(table, cells=cells)
    joined = synheat.graph(sparse, of="languages")
    assert joined.degrees[0] == 0 < np.median(joined.degrees)
    assert joined.lengths.tolist() == synheat.distances(sparse, of="languages").values[joined.a, joined.b].tolist()
    assert synheat.graph(sparse, of="languages", nearest=1).degrees[0] > 50


def test_a_terminal_gets_the_redundant_rows_first_within_its_width(cli, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "80")
    assert "redundant" in cli("coordinates", "example").out.splitlines()[2]
    assert max(map(len, cli("relations", "example").out.splitlines())) <= 80


def test_what_is_chosen_is_reported(cli):
    assert "Chose epsilon" in cli("graph", "example").err
    assert "PCA" in cli("embed", "example").err
    assert not cli("graph", "example", "--quiet").err


@pytest.mark.parametrize(
    ("name", "coverage", "epsilon", "edges"),
    [("longobardi", 1, 8, 35), ("longobardi", 1, 15, 187), ("longobardi", 1, 22, 302), ("sswl", 0.45, 22, 18)],
)
def test_the_papers_graphs(cli, data, name, coverage, epsilon, edges):
    ran = cli("graph", name, "--distance", "l1", "--min-parameter-coverage", coverage, "--epsilon", epsilon)
    assert len(ran.rows) == edges


def test_help_lists_every_command_without_loading_numpy():
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "synheat", "--help"], capture_output=True, text=True
    )
    assert all(f"  {name} " in ran.stdout for name in COMMANDS)
    assert "numpy" not in ran.stderr
