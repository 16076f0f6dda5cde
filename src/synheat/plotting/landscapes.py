"""The landscape over epsilon and t."""

from __future__ import annotations

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from synheat.errors import OptionError, not_found
from synheat.geometry.landscape import Landscape
from synheat.plotting import naming, style
from synheat.plotting.page import Page, picture, style_axes
from synheat.result import Array

_MEASURES = {"variance": "Variance, mean over the axes", "outliers": "Outliers, mean over the axes"}
_MOST_PEAKS, _DOTS = 10, 350


def _borders(centres: Array, lone: float) -> Array:
    """The borders of cells, halfway between their centres; a single cell reaches ``lone`` each way."""
    if len(centres) == 1:
        return centres + np.array([-lone, lone])
    middles = (centres[1:] + centres[:-1]) / 2
    return np.r_[2 * centres[0] - middles[0], middles, 2 * centres[-1] - middles[-1]]


def _cells(borders: Array) -> Array:
    """The cell that each of a row of equal dots lies in. Cells of equal width need one dot each."""
    even = np.abs(borders - np.linspace(borders[0], borders[-1], len(borders))).max() < np.ptp(borders) / _DOTS
    count = len(borders) - 1 if even else max(_DOTS, 2 * len(borders))
    return np.searchsorted(borders, borders[0] + np.ptp(borders) * (np.arange(count) + 0.5) / count) - 1


def landscape(
    result: Landscape, page: Page, *, measure: str = "variance", peaks: bool = True, chosen: bool = True
) -> None:
    """The ``variance`` or the ``outliers`` in each cell, with the ``peaks`` and the ``chosen`` point."""
    if measure not in _MEASURES:
        raise OptionError(not_found("measure", str(measure), _MEASURES))
    title = f"{measure.capitalize()} of the new coordinates over ε and t"
    finite = np.isfinite(result.epsilons)[:, None] & np.isfinite(result.ts)
    values = getattr(result, measure)[np.ix_(finite.any(axis=1), finite.any(axis=0))]
    if np.isnan(values).all():
        return page.empty(title, f"No graph on the grid has enough edges to give {result.dims} coordinates.")
    epsilons, ts = result.epsilons[finite.any(axis=1)], result.ts[finite.any(axis=0)]
    ax = page.open(title, 220, width=420, right=56)
    across, up = _borders(epsilons, epsilons[0] / 10 or 0.5).clip(0), np.exp(_borders(np.log(ts), 0.5))
    # Cells, not contours: the graph changes in steps, and nothing was measured between them.
    colours = ScalarMappable(Normalize(np.nanmin(values), np.nanmax(values)), "viridis")
    picture(ax, values.T[np.ix_(_cells(np.log(up)), _cells(across))], colours)
    ax.set_yscale("log")
    style_axes(ax, naming.rule_axis("epsilon", result.distance), "t (width of the heat kernel)")
    ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if up[-1] / up[0] < 500 else (1,), numticks=10))
    ax.yaxis.set_minor_locator(NullLocator())
    ax.yaxis.set_major_formatter(FuncFormatter(lambda t, _: f"{t:g}"))
    page.colour_bar(colours, _MEASURES[measure])
    if peaks and len(result.peaks):
        (dots,) = ax.plot(
            *result.peaks[:_MOST_PEAKS, :2].T, "^", ms=5, mfc=style.YELLOW, mec=style.INK, mew=0.6, clip_on=False
        )
        many = f" (the highest {_MOST_PEAKS} of {len(result.peaks)})" * (len(result.peaks) > _MOST_PEAKS)
        page.legend.append((dots, f"peaks of the variance{many}"))
    if chosen:
        (star,) = ax.plot(result.epsilon, result.t, "*", ms=10, mfc="white", mec=style.INK, mew=0.6, clip_on=False)
        page.legend.append((star, f"favoured: ε = {result.epsilon:g}, t = {result.t:g}"))
        page.notes.append(
            "The favoured point is sought among sparse graphs alone, with t on the scale of their edges."
        )
    ax.set(xlim=across[[0, -1]], ylim=up[[0, -1]])
    if np.isnan(values).any():
        page.notes.append("In the blank cells, the graph has too few edges.")
    return None
