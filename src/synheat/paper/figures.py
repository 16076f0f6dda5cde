"""Our version of the paper's fifteen figures."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from matplotlib.figure import Figure

import synheat
from synheat.paper import stated
from synheat.paper.readings import DATASETS, PaperAnalysis, Reading

if TYPE_CHECKING:
    from synheat.geometry.baselines import RandomFits

_COLOURS = dict(zip(DATASETS, ("#4477aa", "#cc3311"), strict=True))


def _panels(
    title: str, rows: int, columns: int, height: float, width: float = 7, **margins: float
) -> tuple[Figure, Any]:
    figure = Figure((width, height), dpi=144, facecolor="white")
    figure.set_layout_engine("none")
    figure.text(0.012, 1 - 0.2 / height, title, size=9, weight="bold")
    return figure, figure.subplots(rows, columns, gridspec_kw={"top": 1 - 0.55 / height, **margins})


def _graph(title: str, study: PaperAnalysis, epsilon: int, named: tuple[str, ...] = (), *, seed: int) -> Figure:
    """The whole graph, or the components that hold the ``named`` parameters."""
    graph = study.graph(epsilon=epsilon)
    nodes = {node for name in named for node in study.component((name,), epsilon=epsilon)} or None
    tested = synheat.chance_edges(study.table, graph, seed=seed)
    return cast(Figure, tested.plot(title=f"{title} at ε = {epsilon}", isolated=False, nodes=nodes).figure)


def _neighbours(title: str, study: PaperAnalysis, hubs: list[str]) -> Figure:
    words = f"{title}: each parameter joined to its n {study.rule}"
    figure, axes = _panels(words, 2, 1, 13.5, 8.5, left=0.012, right=0.988, bottom=0.025, hspace=0.11)
    for n, ax in enumerate(axes, 1):
        ringed = [name for name in hubs if name in study.table.parameters]
        study.graph(n=n).plot(ax, title=f"n = {n}, with rings on the paper's hubs", highlight=ringed)
    return figure


def _sweeps(title: str, reading: Reading) -> Figure:
    figure, axes = _panels(title, 3, 3, 6.4, left=0.085, right=0.98, bottom=0.07, hspace=0.4, wspace=0.42)
    for row, measure in zip(axes, ("connectivity", "triangles_mean", "clustering_mean"), strict=True):
        for ax, over in zip(row, ("epsilon", "nearest", "farthest"), strict=True):
            for dataset, line in zip(DATASETS, ("-", "--"), strict=True):
                look = {"label": dataset, "color": _COLOURS[dataset], "linestyle": line}
                reading.study(dataset).sweep(over).plot(ax, measure=measure, title="", **look)
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="upper right", ncols=2, frameon=False, fontsize=7.5)
    return figure


def _landscapes(title: str, reading: Reading, measure: str) -> Figure:
    figure, axes = _panels(title, 1, 2, 3.4, left=0.07, right=0.9, bottom=0.21, wspace=0.55)
    for ax, dataset in zip(axes, DATASETS, strict=True):
        reading.study(dataset).landscape.plot(ax, measure=measure, chosen=False, title=dataset)
    return figure


def _fits(title: str, reading: Reading) -> Figure:
    figure, axes = _panels(title, 1, 2, 3.4, left=0.075, right=0.98, bottom=0.24, wspace=0.22)
    for ax, dataset in zip(axes, DATASETS, strict=True):
        reading.study(dataset).fit.plot(ax, title=dataset, color=_COLOURS[dataset])
    return figure


def _random(title: str, fits: RandomFits) -> Figure:
    return cast(Figure, fits.plot(title=title).figure)


def paper_figures(reading: Reading, fits: RandomFits, seed: int) -> dict[int, Callable[[], Figure]]:
    """For each of the paper's figure numbers, a function that draws ours."""
    first, second, groups = reading.longobardi, reading.sswl, stated.COMPONENTS
    graph = partial(_graph, seed=seed)
    plans: list[tuple[Any, ...]] = [
        (graph, "Longobardi's parameters", first, 8),
        (graph, "Longobardi: the largest component", first, 8, groups[8]["first"]),
        (graph, "Longobardi: the paper's second component", first, 8, groups[8]["second"]),
        (graph, "Longobardi's parameters", first, 15),
        (graph, "Longobardi: the largest component", first, 15, groups[15]["first"]),
        (graph, "Longobardi's parameters", first, 22),
        (graph, "SSWL's parameters", second, 22),
        (graph, "SSWL: standard negation", second, 22, stated.NEGATION),
        (_neighbours, "Longobardi", first, [name for _, name in stated.LONGOBARDI_HUBS]),
        (_neighbours, "SSWL", second, [stated.SUBJECT_VERB, stated.VERB_OBJECT]),
        (_sweeps, "Connectivity and clustering as the graph grows", reading),
        (_landscapes, "Variance of the new coordinates", reading, "variance"),
        (_landscapes, "Outliers among the new coordinates", reading, "outliers"),
        (_fits, "Spread of the clustering coefficients, with Gaussian fits", reading),
        (_random, f"Gaussian fits to random tables of {fits.languages} languages", fits),
    ]
    return {
        number: partial(draw, f"Figure {number}. {title}", *arguments)
        for number, (draw, title, *arguments) in enumerate(plans, 1)
    }
