"""A reader can tell what each mark is."""

import gc
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.text import Text

import synheat
from synheat.labels import short_labels
from synheat.plotting import graphs, labels, render, text
from synheat.plotting.gallery import gallery, rendered
from synheat.plotting.page import extent

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("stem", ["graph", "eigenmap"])
def test_every_linked_parameter_is_described(analysed, words, stem):
    analysis = analysed("example")
    said, short = words(gallery(analysis)[stem]()), short_labels(analysis.table)
    assert all(f"{key}: {short[key]}" in said for edge in analysis.graph.edges for key in edge)
    assert "cluster 1" not in said


def test_an_axis_is_named_by_its_ends(analysed, words):
    analysis = analysed("example")
    own, short = np.flatnonzero(analysis.eigenmap.components == 0), short_labels(analysis.table)
    low, *_, high = (
        short[analysis.eigenmap.names[k]] for k in own[analysis.eigenmap.coordinates[own, 0].argsort()]
    )
    assert f"ψ₁: from “{low}” to “{high}”" in words(gallery(analysis)["eigenmap"]())


def test_a_crowd_is_magnified_and_all_of_it_is_named(analysed, words, faults):
    spots = np.vstack([np.random.default_rng(0).normal(size=(150, 2)) / 200, [(1, 0), (0, 1)]])
    names = tuple(f"p{k}x" for k in range(len(spots)))
    one = analysed("example").eigenmap
    crowded = replace(one, names=names, coordinates=spots, components=np.zeros(len(spots), dtype=int))
    figure = replace(crowded, log_eigenvalues=one.log_eigenvalues[:1]).plot().figure
    assert "magnified (150 parameters)" in words(figure)
    assert set(names) <= set(words(figure).split())
    assert faults(figure) == []


@pytest.mark.parametrize("seed", range(5))
def test_a_label_is_nearest_to_its_point_or_has_a_line_that_meets_no_other(seed):
    ax = Figure((5, 4)).subplots()
    spots = np.random.default_rng(seed).normal(0.5, 0.07, (60, 2)) * extent(ax)
    placer, placed = labels._Placer(spots, extent(ax), 3, np.empty((0, 4)), 3), 0
    for k, spot in enumerate(spots):
        if found := placer.place(k, np.array([30, 7])):
            (box, end), placed = found, placed + 1
            if end is None:
                assert np.hypot(*(np.clip(spots, box[:2], box[2:]) - spots).T).argmin() == k
            else:
                line = np.linspace(spot, end, 200)[:, None]
                apart = np.linalg.norm(line - np.delete(spots, k, axis=0), axis=2)
                assert (apart.min(axis=0) >= np.minimum(apart[0], 2.6) - 1e-9).all()
    assert placed > 20


def test_an_edge_bends_around_a_node_in_its_way():
    nodes = np.array([0, 40, 80], dtype=complex)
    ends = nodes[[[0, 1], [0, 2]]]
    bends = graphs._bends(ends, nodes, 4)
    assert bends[0] == 0
    assert np.abs(graphs._arcs(ends[1:], bends[1:], 101) - nodes[1]).min() > 3.9


def test_long_names_that_start_alike_stay_apart(words):
    names = [
        f"Order of adposition and noun phrase in {kind} clauses of every kind" for kind in ("main", "relative")
    ]
    table = synheat.Table.from_codes([[0, 0], [1, 1], [0, 0]], parameters=names)
    said = words(synheat.distances(table).plot(table=table))
    assert "main" in said
    assert "relative" in said


def test_a_file_has_the_text_of_a_plot_in_the_same_places(analysed, monkeypatch):
    """The quick axes and labels, against matplotlib's own."""
    written, draw = [], RendererSVG.draw_text

    def record(renderer, pen, x, y, words, font, angle, ismath=False, mtext=None):
        written.append((words, angle, x if angle else y))
        draw(renderer, pen, x, y, words, font, angle, ismath, mtext)

    monkeypatch.setattr(RendererSVG, "draw_text", record)
    analysis = analysed("example")
    for stem in ("landscape", "baseline", "tree"):
        render(gallery(analysis)[stem]())
        quick, written[:] = sorted(written), []
        with monkeypatch.context() as patch:
            patch.setattr(text.Label, "draw", Text.draw)
            render(getattr(analysis, stem).plot(table=analysis.table).figure)
        usual, written[:] = sorted(written), []
        assert [one[:2] for one in quick] == [one[:2] for one in usual]
        assert [one[2] for one in quick] == pytest.approx([one[2] for one in usual], abs=2.5)


def test_the_gallery_gives_each_format_and_leaves_the_collector_on(analysed):
    files = rendered(analysed("tiny"), ["svg", "pdf"])
    assert gc.isenabled()
    assert list(files) == list(gallery(analysed("tiny")))
    for one in files.values():
        assert ElementTree.fromstring(one["svg"]).tag.endswith("svg")
        assert one["pdf"].startswith(b"%PDF")
