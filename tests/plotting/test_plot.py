from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
from matplotlib.figure import Figure

import synheat
from synheat import OptionError
from synheat.plotting import plot, render
from synheat.plotting.layout import positions

pytestmark = pytest.mark.filterwarnings("error")

OUTSIDE_THE_GALLERY = {
    "heat": lambda analysis: analysis.heat,
    "keeping": lambda analysis: analysis.preservation,
    "rules": lambda analysis: analysis.rules,
    "agreement": lambda analysis: analysis.tree.agreement,
    "fit": lambda analysis: analysis.baseline.observed_fit,
    "nj": lambda analysis: synheat.tree(analysis.table, method="nj", bootstrap=10),
    "flattenings": lambda analysis: synheat.flattenings(
        analysis.table, ["(({},{}),({},{}));".format(*analysis.table.languages[:4])]
    ),
}


@pytest.mark.parametrize("kind", OUTSIDE_THE_GALLERY)
def test_other_results_are_drawn_cleanly(analysed, faults, kind):
    analysis = analysed("awkward")
    ax = OUTSIDE_THE_GALLERY[kind](analysis).plot(table=analysis.table)
    assert faults(ax.figure) == []
    assert ax._repr_png_()[0].startswith(b"\x89PNG")


@pytest.mark.parametrize("stage", ["graph", "distances", "eigenmap", "pairs", "landscape", "tree", "baseline"])
def test_a_given_axes_is_used_and_keeps_its_size(analysed, words, stage):
    figure = Figure((6, 4))
    ax = figure.subplots()
    box = ax.get_position().bounds
    assert getattr(analysed("example"), stage).plot(ax, title="My $title_$") is ax
    assert "My $title_$" in words(ax)
    assert (ax.get_position().bounds, figure.get_size_inches().tolist()) == (box, [6, 4])
    assert b"My $title_$" in render(figure)


def test_a_graph_has_its_edges_between_the_right_names(analysed):
    graph = analysed("example").graph
    ax = graph.plot(isolated=False, caption=False)
    names, places = zip(*((label.get_text(), label.get_position()) for label in ax.texts), strict=True)
    ends = ax.lines[0].get_xydata().reshape(-1, 3, 2)[:, :2]
    nearest = np.linalg.norm(ends[:, :, None] - np.array(places), axis=3).argmin(axis=2)
    assert {frozenset(names[k] for k in pair) for pair in nearest} == set(map(frozenset, graph.edges))


def test_a_tree_names_every_language_or_says_that_it_does_not(analysed, words):
    tree = analysed("example").tree
    whole = tree.plot(most=160)
    assert {label.get_text() for label in whole.texts} >= set(tree.languages)
    assert "Not every language" not in words(whole)
    assert "Not every language" in words(tree.plot())


def test_a_caption_names_flags(words):
    fit = replace(synheat.fit_gaussian([0, 1], [0, 1]), notes=("Raise `steps=`.",))
    assert "Raise --steps." in words(fit.plot())


@pytest.mark.parametrize(
    ("stage", "options", "message"),
    [
        ("graph", {"highlight": ["Postpo"]}, "Postpos"),
        ("graph", {"isolate": False}, "isolated"),
        ("graph", {"ax": "left"}, "matplotlib Axes"),
        ("graph", {"table": "example"}, "synheat.read"),
        ("eigenmap", {"axes": (1, 9)}, "from 1 to 2"),
        ("eigenmap", {"component": 0}, "no component 0"),
        ("pairs", {"most": -1}, "`most=` is a whole number"),
        ("landscape", {"measure": "varience"}, "variance"),
        ("structure", {}, "no figure"),
    ],
)
def test_mistakes_are_explained(analysed, stage, options, message):
    with pytest.raises(OptionError, match=message):
        plot(getattr(analysed("example"), stage), **options)


@pytest.mark.parametrize("count", [1, 30, 400])
def test_positions_keep_nodes_apart_whatever_their_order(count):
    random = np.random.default_rng(count)
    names = np.array([f"n{k}" for k in range(count)])
    a, b = np.nonzero(np.triu(random.random((count, count)) < 2.5 / count, 1))
    spots = positions(names.tolist(), a, b)
    order = random.permutation(count)
    place = np.argsort(order)
    assert np.array_equal(positions(names[order].tolist(), place[b[::-1]], place[a[::-1]]), spots[order])
    apart = np.linalg.norm(spots[:, None] - spots, axis=2) + np.eye(count)
    assert apart.min() > 0.4


@pytest.mark.parametrize(("name", "start"), [("t.svg", b"<?xml"), ("new/t.PDF", b"%PDF"), ("t.png", b"\x89PNG")])
def test_the_tree_command_draws_in_the_format_of_the_ending(cli, tmp_path, name, start):
    source = tmp_path / "table.csv"
    source.write_text("language,a,b,c\nx,1,0,1\ny,0,0,1\nz,1,1,0\nw,0,1,0\n")
    ran = cli("tree", source, "--figure", tmp_path / name)
    assert (ran.code, ran.out) == (0, cli("tree", source).out)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_the_tree_command_unfolds_the_tree_and_overwrites_nothing(cli, tmp_path):
    path = tmp_path / "tree.svg"
    assert cli("tree", "example", "--bootstrap", 0, "--figure", path).code == 0
    drawn = path.read_text(encoding="utf-8")
    assert "simulated" in drawn
    assert all(f">{name}<" in drawn for name in synheat.read("example").languages)
    for name, message in (("tree.svg", "exists already"), ("tree.jpg", ".svg, .pdf, .png")):
        ran = cli("tree", "example", "--figure", tmp_path / name)
        assert ran.code
        assert message in ran.err
        assert not ran.out
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text(encoding="utf-8") == drawn


def test_very_small_numbers_are_written_in_full_with_no_shared_power(faults):
    x = np.linspace(0, 10, 30)
    ax = synheat.fit_gaussian(x, 4e-9 * np.exp(-((x - 5) ** 2))).plot()
    assert faults(ax.figure) == []
    assert "2e−9" in [label.get_text() for label in ax.get_yticklabels()]
    assert not ax.yaxis.get_offset_text().get_text()


def test_components_stand_apart_whatever_the_order():
    random = np.random.default_rng(1)
    sizes = [250, 30, 9, 3, 2, 2, 1, 1]
    starts = np.cumsum([0, *sizes])
    spans = list(pairwise(starts))
    a, b = np.array([(random.integers(low, k), k) for low, high in spans for k in range(low + 1, high)]).T
    names = [f"n{k}" for k in range(starts[-1])]
    spots = positions(names, a, b)
    for one, other in combinations([spots[low:high] for low, high in spans], 2):
        assert (one.max(axis=0) < other.min(axis=0)).any() or (other.max(axis=0) < one.min(axis=0)).any()
    order = random.permutation(len(names))
    place = np.argsort(order)
    assert np.array_equal(positions([names[k] for k in order], place[b][::-1], place[a][::-1]), spots[order])


def test_a_sweep_draws_its_numbers(analysed):
    sweep = analysed("example").sweeps[0]
    assert np.array_equal(sweep.plot(measure="edges").lines[0].get_ydata(), sweep.edges)
