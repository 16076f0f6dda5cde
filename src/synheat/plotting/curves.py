"""Measures that change with epsilon, n or a size."""

from __future__ import annotations

from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from synheat.errors import OptionError, counted, not_found
from synheat.geometry.baselines import RandomFits, ShuffledBaseline
from synheat.geometry.fit import PARAMETERS, GaussianFit
from synheat.geometry.sweep import Sweep
from synheat.plotting import naming, style
from synheat.plotting.page import Page, heading, style_axes, write_message
from synheat.prediction.coordinates import Coordinates
from synheat.result import Array

MEASURES = {
    "edges": "Edges",
    "components": "Components",
    "connectivity": "Vertex connectivity",
    "triangles_mean": "Triangles at a node, mean",
    "clustering_mean": "Clustering coefficient, mean",
    "clustering_sd": "Clustering coefficient, SD",
    "clustering_variance": "Clustering coefficient, variance",
}
_COUNTS = ("edges", "components", "connectivity")
_LOG_SCALED = ("edges", "connectivity", "triangles_mean")
_FIT_NAMES = dict(zip(PARAMETERS, ("Height A", "Centre H", "Width σ", "Floor V"), strict=True))
_PANEL = 135.0


def _measures(measure: str | Sequence[str] | None, choices: Sequence[str], usual: Sequence[str]) -> list[str]:
    wanted = list(usual if measure is None else [measure] if isinstance(measure, str) else measure)
    for name in wanted or [""]:
        if name not in choices:
            raise OptionError(not_found("measure", str(name), choices))
    return wanted


def _charts(page: Page, title: str, x: str, names: list[str], wholes: list[str]) -> list[Axes]:
    """A chart of each of the ``names``: the page itself for one, and lettered panels for more."""
    if len(names) == 1:
        style_axes(page.open(title, 170, width=style.NARROW), x, names[0], whole=wholes[0])
        return [page.ax]
    panels = page.panels(title, len(names), 2 if len(names) in (2, 4) else 3, _PANEL)
    for ax, letter, name, whole in zip(panels, ascii_lowercase, names, wholes, strict=False):
        style_axes(ax, x, whole=whole)
        heading(ax, f"({letter}) {name}")
    return panels


def _curve(ax: Axes, x: Any, y: Any, colour: str = style.BLUE, **more: Any) -> Line2D:
    usual: dict[str, Any] = {"color": colour, "lw": 1.2, "marker": "o" if len(x) <= 20 else "", "ms": 2.5}
    return ax.plot(x, y, **usual | more)[0]


def _sweep_charts(page: Page, title: str, sweep: Sweep, wanted: list[str], x: str = "") -> list[Axes]:
    wholes = ["x" * (sweep.over != "epsilon") + "y" * (name in _COUNTS) for name in wanted]
    x = x or naming.rule_axis(sweep.over, sweep.distance)
    charts = _charts(page, title, x, [MEASURES[name] for name in wanted], wholes)
    for ax, name in zip(charts, wanted, strict=True):
        top = np.fmax.reduce(np.asarray(sweep.columns()[name], dtype=float), initial=0)
        if len(sweep.values):
            ax.update_datalim([(sweep.values[0], 0), (sweep.values[0], top or 1)])
        # Nearly all pairs are independent, at a distance near 1. Their leap would flatten the rest of the curve.
        if (sweep.distance, sweep.over) == ("dependence", "epsilon") and name in _LOG_SCALED and top > 20:
            ax.set_yscale("symlog", linthresh=1, linscale=0.5)
            ax.yaxis.set_major_formatter("{x:,.0f}")
            ax.yaxis.set_minor_locator(NullLocator())
    if logarithmic := [
        MEASURES[name] for ax, name in zip(charts, wanted, strict=True) if ax.get_yscale() != "linear"
    ]:
        page.notes.append(f"On a logarithmic scale above 1: {'; '.join(logarithmic).lower()}.")
    return charts


def sweep(
    result: Sweep,
    page: Page,
    *,
    measure: str | Sequence[str] | None = None,
    beside: Sweep | None = None,
    chosen: float | None = None,
    label: str | None = None,
    color: str = style.BLUE,
    linestyle: str = "-",
) -> None:
    """A ``measure``, or a panel for each of several, with a line at the ``chosen`` value.

    ``beside`` is a second sweep to compare. ``label``, ``color`` and ``linestyle`` are matplotlib's.
    """
    usual = [name for name in list(MEASURES)[:6] if name != "connectivity" or result.connectivity is not None]
    wanted = _measures(measure, list(MEASURES), usual)
    if beside is not None and (beside.over == "epsilon") != (result.over == "epsilon"):
        raise OptionError("A sweep over epsilon and a sweep over n have no axis in common. Draw them apart.")
    title = f"The graph of {result.of} as {'ε' if result.over == 'epsilon' else 'n'} grows"
    mixed = beside is not None and beside.over != result.over
    for ax, name in zip(_sweep_charts(page, title, result, wanted, "n (neighbours)" * mixed), wanted, strict=True):
        lines = [_curve(ax, result.values, result.columns()[name], color, ls=linestyle, label=label)]
        if beside is not None:
            lines.append(_curve(ax, beside.values, beside.columns()[name], style.RED, ls="--"))
        if chosen is not None:
            lines.append(ax.axvline(chosen, color=style.MUTED, lw=0.7, ls=":"))
    if beside is not None:
        page.legend += [
            (line, f"{one.over}, by {naming.distance(one.distance)}")
            for line, one in zip(lines, (result, beside), strict=False)
        ]
    if chosen is not None:
        page.legend.append((lines[-1], f"the graph that was analysed ({chosen:g})"))


def _gaussian(ax: Axes, fit: GaussianFit, colour: str) -> tuple[Line2D, str]:
    """Draw a fit, and return its line and its numbers."""
    x = np.linspace(fit.x.min(), fit.x.max(), 200)
    numbers = ", ".join(
        f"{name[-1]} = {value:.3g}" for name, value in zip(_FIT_NAMES.values(), fit.values, strict=True)
    )
    words = f"{numbers}; R² = {fit.r_squared:.2f}".replace("-", "−")
    return _curve(ax, x, fit.curve(x), colour, ls="--", lw=0.9), words


def gaussian_fit(
    result: GaussianFit,
    page: Page,
    *,
    xlabel: str = "ε",
    ylabel: str = MEASURES["clustering_sd"],
    label: str | None = None,
    color: str = style.BLUE,
) -> None:
    """The points and the Gaussian fitted to them."""
    (ax,) = _charts(page, "Gaussian fit", xlabel, [ylabel], [""])
    points = _curve(ax, result.x, result.y, color, ls="", marker="o", mew=0, label=label)
    page.legend.append((points, label or "measured"))
    if result.found:
        line, numbers = _gaussian(ax, result, style.INK)
        page.legend.append((line, "A exp(−(x − H)² / σ²) + V"))
        page.notes.append(f"{numbers}.")
    else:
        page.notes += result.notes


def baseline(result: ShuffledBaseline, page: Page, *, measure: str | Sequence[str] | None = None) -> None:
    """The table's curves over the range of its shuffles, with the Gaussian fitted to the SD of its clustering."""
    choices, columns, x = ("edges", "clustering_mean", "clustering_sd"), result.columns(), result.observed.values
    wanted = _measures(measure, choices, choices)
    fitted = []
    for ax, name in zip(
        _sweep_charts(page, "The table beside its shuffles", result.observed, wanted), wanted, strict=True
    ):
        least, most = (np.asarray(columns[f"{name}_shuffled_{end}"]) for end in ("min", "max"))
        ax.fill_between(x, least, most, color=style.GREY, alpha=0.5, lw=0)
        shuffled = _curve(ax, x, columns[f"{name}_shuffled"], style.MUTED, lw=0.8)
        observed = _curve(ax, x, columns[name])
        if name == "clustering_sd" and result.observed_fit.found:
            line, numbers = _gaussian(ax, result.observed_fit, style.RED)
            fitted.append((line, "Gaussian fit to the table"))
            page.notes.append(f"The fit has {numbers}.")
    page.legend += [
        (observed, "the table"),
        (shuffled, f"mean and range of {counted(len(result.shuffles), 'shuffle')}"),
        *fitted,
    ]
    page.notes.append("A shuffle deals out each parameter's values anew among the languages.")


def random_fits(result: RandomFits, page: Page, *, measure: str | Sequence[str] | None = None) -> None:
    """A, H, sigma and V, or the one ``measure``, against the size of a random table."""
    wanted, columns = _measures(measure, PARAMETERS, PARAMETERS), result.columns()
    title = f"Gaussian fits to random tables of {result.languages:,} languages"
    charts = _charts(page, title, "n (parameters)", [_FIT_NAMES[name] for name in wanted], ["x"] * len(wanted))
    for ax, name in zip(charts, wanted, strict=True):
        mean: Array = np.asarray(columns[name])
        spread: Array = np.asarray(columns[f"{name}_sd"])
        ax.fill_between(result.sizes, mean - spread, mean + spread, color=style.BLUE, alpha=0.2, lw=0)
        _curve(ax, result.sizes, mean)
        if np.isnan(mean).all():
            write_message(ax, "No bell fits.")
    tables = counted(result.values.shape[1], "table")
    page.notes.append(f"Mean and standard deviation over {tables} of coin tosses at each n.")
    page.simulated = True


def coordinates(result: Coordinates, page: Page) -> None:
    """How much of the table is recovered, against the number of parameters that are kept."""
    title, curve = "How few parameters recover the rest", result.curve
    if not result.size:
        return page.empty(title, "No parameter varies.")
    ax = page.open(title, 190, width=400)
    style_axes(ax, "Parameters kept", "Cells right, in held-out families (%)", whole="x")
    page.legend += [
        (_curve(ax, curve.size, 100 * curve.recovered), "all cells, kept or predicted"),
        (_curve(ax, curve.size, 100 * curve.accuracy, style.RED, ls="--"), "predicted cells alone"),
        (
            _curve(ax, curve.size, 100 * curve.baseline, style.GREY, lw=0.9),
            "those cells, guessing the commonest state",
        ),
        (
            ax.axvline(result.effective_number, color=style.INK, lw=0.7, ls=":"),
            f"effective number: {result.effective_number:,}",
        ),
    ]
    return None
