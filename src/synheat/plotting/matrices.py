"""Square matrices as heat maps, ordered by hierarchical clustering."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.patches import Patch
from matplotlib.ticker import NullLocator
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from synheat.geometry.distances import Distances
from synheat.geometry.heat import HeatKernel
from synheat.plotting import naming, style, text
from synheat.plotting.page import Page, extent, picture
from synheat.result import Array

_MOST_CELLS, _MOST_TO_ORDER_WELL, _MOST_TO_ORDER = 600, 300, 4_000
_SMALLEST = 5.0
_WIDEST_NAME, _BAR, _TALLEST, _ROW = 175.0, 52.0, 600.0, 1.15


def distances(result: Distances, page: Page) -> None:
    """The clustered heat map, darker where points are closer."""
    title = f"Distances between the {result.of}"
    _heat_map(
        page, title, result.names, result.of, result.values, naming.distance(result.distance), near_is_high=False
    )


def heat_kernel(result: HeatKernel, page: Page) -> None:
    """The heat that passes between each two points. What stays at a point would drown the rest, and is left out."""
    passed = np.where(np.eye(len(result.names), dtype=bool), 0, result.values)
    page.notes.append("The heat that stays at a point is not shown.")
    title = f"Heat kernel of the {result.of} at time {result.time:g}"
    _heat_map(page, title, result.names, result.of, passed, "share of heat", near_is_high=True)


def _heat_map(
    page: Page, title: str, ids: tuple[str, ...], of: str, values: Array, scale: str, near_is_high: bool
) -> None:
    kept = np.array(sorted(range(len(ids)), key=ids.__getitem__))
    if len(kept) > _MOST_TO_ORDER:
        kept = kept[np.linspace(0, len(kept) - 1, _MOST_TO_ORDER).astype(int)]
        page.notes.append(f"An even sample of {len(kept):,} of the {len(ids):,} {of} is drawn.")
    values, count = values[np.ix_(kept, kept)], len(kept)
    top = float(np.fmax.reduce(values, axis=None, initial=0)) or 1
    apart = top - values if near_is_high else np.nan_to_num(values, nan=top)
    order = np.zeros(1, dtype=int)
    if count > 1:
        order = leaves_list(
            linkage(squareform(apart, checks=False), "average", optimal_ordering=count <= _MOST_TO_ORDER_WELL)
        )
    np.fill_diagonal(apart, top)
    nearest = apart.min(axis=1)[order]
    drawn, size = [ids[k] for k in kept[order]], style.SMALL if count <= 20 else _SMALLEST
    widest = min(_WIDEST_NAME, page.room(style.WIDE, 0)[0] / 2)
    names, briefs = (
        [text.elided(name, widest, size) for name in words(page, drawn, of)]
        for words in (naming.display_names, naming.brief_names)
    )
    margin, foot = (max(text.width(name, size) for name in words) + 5 for words in (names, briefs))
    side = min(style.WIDE - 12 - margin - _BAR, max(24 * count, 110))
    # Rows may be taller than columns are wide, so that more of them have a name.
    across, up = page.room(side, max(side, min(_ROW * size * count, _TALLEST)))
    roomy, level = across / count >= _ROW * size, foot <= across / count
    ax = page.open(
        title,
        up,
        width=max(side + 12 + margin + _BAR, style.NARROW),
        left=margin,
        right=max(_BAR, style.NARROW - side - 12 - margin),
        below=10 if level else foot if roomy else 2,
    )
    shades = colormaps["YlGnBu" if near_is_high else "YlGnBu_r"].with_extremes(bad=style.GREY)
    colours = ScalarMappable(Normalize(0, top), shades)
    picture(ax, _reduced(page, values[np.ix_(order, order)])[::-1], colours)
    ax.set(xlim=(-0.5, count - 0.5), ylim=(count - 0.5, -0.5))
    ax.xaxis.set_major_locator(NullLocator())
    ax.yaxis.set_major_locator(NullLocator())
    ax.spines[:].set(linewidth=0.4, color=style.MUTED)
    page.colour_bar(colours, scale)
    if np.isnan(values).any():
        page.legend.append((Patch(facecolor=style.GREY), "no distance: too little is known of both"))
    page.notes.append("Ordered by average linkage.")
    naming.note_states(page, ids)
    if roomy:
        under = text.shifted(ax, ax.get_xaxis_transform(), 0, -3)
        turn: dict[str, Any] = {"ha": "center", "va": "top"} if level else {"ha": "right", "rotation": 90}
        for k, name in enumerate(briefs):
            text.write(ax, k, 0, name, size, transform=under, **turn)
    else:
        page.notes.append("Columns are in the order of the rows.")
    _name_rows(page, names, nearest, size, of)


def _reduced(page: Page, values: Array) -> Array:
    """The matrix, as means of blocks if it has more cells than could be seen."""
    if len(values) <= _MOST_CELLS:
        return values
    page.notes.append("Each dot is the mean of a block of neighbouring cells.")
    starts, known = np.linspace(0, len(values), _MOST_CELLS, endpoint=False).astype(int), np.isfinite(values)
    sums, counts = (
        np.add.reduceat(np.add.reduceat(part, starts, dtype=float), starts, axis=1)
        for part in (np.where(known, values, 0), known)
    )
    return sums / np.where(counts > 0, counts, np.nan)


def _name_rows(page: Page, names: list[str], nearest: Array, size: float, of: str) -> None:
    """Name all the rows if they fit, and else those with the closest partners."""
    ax, count = page.ax, len(names)
    step = int(np.ceil(_ROW * size * count / extent(ax)[1] - 1e-6))
    free, rows = np.ones(count, dtype=bool), []
    for k in np.argsort(nearest, kind="stable").tolist():
        if free[k]:
            rows.append(k)
            free[max(k - step + 1, 0) : k + step] = False
    beside = text.shifted(ax, ax.get_yaxis_transform(), -4, 0)
    for k in sorted(rows):
        text.write(ax, 0, k, names[k], size, ha="right", transform=beside)
    if len(rows) < count:
        tick: dict[str, Any] = {"marker": 0, "ms": 2.5, "mew": 0.4, "color": style.INK, "clip_on": False}
        ax.plot([0] * len(rows), rows, ls="", transform=ax.get_yaxis_transform(), scaley=False, **tick)
        page.notes.append(
            f"Names are given for {len(rows):,} of {count:,} {of}: first those with the closest partners."
        )
