"""The figures of an analysis."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from matplotlib.figure import Figure

from synheat.plotting.dispatch import draw_on
from synheat.plotting.page import Page
from synheat.plotting.rendering import own_settings, render

if TYPE_CHECKING:
    from synheat.results import Results

_OVER_N = ("connectivity", "triangles_mean", "clustering_mean")


def gallery(analysis: Results) -> dict[str, Callable[[], Figure]]:
    """For each file stem, a function that draws its figure from the stored results. Skipped stages have none."""
    graph, clusters = analysis.graph, analysis.clusters
    sweeps = {sweep.over: sweep for sweep in analysis.sweeps}
    ours = analysis.paper_distances is not None
    nodes: dict[str, Any] = {"isolated": False, "clusters": clusters if graph.of == "parameters" else None}
    drawings: dict[str, tuple[object, dict[str, Any]]] = {
        "graph": (graph, nodes | {"chance": None if ours else analysis.chance}),
        "paper-graph": (analysis.chance if ours else None, nodes),
        "relations": (analysis.pairs, {}),
        "effects": (analysis.effects, {}),
        "signal": (analysis.signal, {}),
        "clusters": (clusters, {}),
        "heatmap": (analysis.distances, {}),
        "eigenmap": (analysis.eigenmap, {"clusters": nodes["clusters"]}),
        "languages" if graph.of == "parameters" else "parameters": (analysis.projection, {}),
        "sweep": (sweeps.get("epsilon"), {"chosen": graph.value if graph.rule == "epsilon" else None}),
        "neighbour-sweeps": (sweeps.get("nearest"), {"beside": sweeps.get("farthest"), "measure": _OVER_N}),
        "baseline": (analysis.baseline, {}),
        "random-fits": (analysis.random_fits, {}),
        "landscape": (analysis.landscape, {}),
        "outliers": (analysis.landscape, {"measure": "outliers"}),
        "recoverability": (analysis.recoverability, {}),
        "coordinates": (analysis.coordinates, {}),
        "weights": (analysis.weights, {}),
        "tree": (analysis.tree, {}),
    }
    return {
        stem: partial(_figure, analysis, result, options)
        for stem, (result, options) in drawings.items()
        if result is not None
    }


def _figure(analysis: Results, result: object, options: dict[str, Any]) -> Figure:
    return cast(Figure, draw_on(Page(None, table=analysis.table, final=True), result, options).figure)


def rendered(
    analysis: Results, formats: Iterable[str], done: dict[str, dict[str, bytes]] | None = None
) -> dict[str, dict[str, bytes]]:
    """For each stem of the `gallery`, the figure in each of the formats. Those ``done`` are not drawn again."""
    drawings, files, formats, collecting = gallery(analysis), dict(done or {}), set(formats), gc.isenabled()
    # Artists are so many that Python would search all its objects for garbage, again and again. Only the new ones
    # need it, once for each figure.
    gc.disable()
    try:
        with own_settings():
            for stem in [stem for stem in drawings if stem not in files]:
                figure = drawings[stem]()
                files[stem] = {format: render(figure, format) for format in sorted(formats, reverse=True)}
                del figure
                gc.collect(0)
    finally:
        if collecting:
            gc.enable()
    return {stem: files[stem] for stem in drawings}
