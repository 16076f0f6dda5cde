"""One panel of a map: its points, their names, and axes that are named by their ends."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial import KDTree

from synheat.labels import axis_ends, axis_name
from synheat.plotting import labels, naming, style, text
from synheat.plotting.page import Page, extent, style_axes
from synheat.plotting.style import Mark
from synheat.result import Array
from synheat.table import Table

_MOST_LABELS, _LABELS_WHEN_DENSE, _MOST_DESCRIBED, _MOST_IN_A_RING = 120, 40, 45, 12
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_FANNED = "Points that would hide one another are fanned out around their place."
_LEANING = "An axis is named by the states that lean most to its ends, with other parameters for the second axis."
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def symbol(axis: int) -> str:
    """ψ₁ for axis 0, and so on."""
    return f"ψ{axis + 1}".translate(_SUBSCRIPTS)


def panel(
    page: Page,
    ax: Axes,
    points: Array,
    axes: list[int],
    ids: list[str],
    of: str,
    looks: list[Mark],
    skip: Array | None = None,
) -> list[int]:
    """Draw points on one or two ``axes``, name the most isolated but those to ``skip``, and return the named."""
    names, briefs = naming.display_names(page, ids, of), naming.brief_names(page, ids, of)
    titles = [
        "\n".join(text.folded(f"{symbol(axis)}: {ends}" if ends else symbol(axis), room, 2))
        for axis, ends, room in zip(axes, _axis_names(page, ids, of, points), extent(ax), strict=False)
    ]
    if len(axes) == 1:
        ranks = np.argsort(np.lexsort((np.array(names, dtype=object), points[:, 0].round(12))))
        points, titles = np.column_stack([points, ranks + 1]), [*titles, f"rank on {symbol(axes[0])}"]
    low, high = points.min(axis=0), points.max(axis=0)
    reach = np.maximum(np.abs(points).max(axis=0), 1)
    spans = np.where(high - low > 1e-9 * reach, high - low, reach)  # rounding is not to be magnified
    margin = spans * (0.16, 0.12)
    ax.set_xlim(low[0] - margin[0], high[0] + margin[0])
    ax.set_ylim(low[1] - margin[1], high[1] + margin[1])
    style_axes(ax, *titles, whole="y" * (len(axes) == 1), size=style.SMALL)
    size = float(np.clip(42 / np.sqrt(len(points)), 2.6, 5))
    exact, points = points, _spread_overlaps(ax, points, names, size)
    if (exact != points).any() and _FANNED not in page.notes:
        page.notes.append(_FANNED)
    style.scatter(ax, points, looks, size)
    remoteness = KDTree(points / spans).query(points / spans, [min(3, len(points))])[0][:, 0]
    if skip is not None:
        remoteness[skip] = np.nan
    roomy = np.prod(extent(ax)) / len(points) > (3_500 if names == briefs else 9_000)
    return labels.label_points(
        ax,
        points,
        names,
        remoteness,
        radius=0.6 * size,
        most=_MOST_LABELS if len(points) <= _MOST_LABELS else _LABELS_WHEN_DENSE,
        size=style.SMALL if roomy else style.TINY,
        briefs=briefs,
        most_in_full=_MOST_DESCRIBED,
    )


def _spread_overlaps(ax: Axes, points: Array, names: list[str], size: float) -> Array:
    """The points, with those that would hide one another set out in a ring or a spiral around their mean."""
    unit = np.array([np.ptp(ax.get_xlim()), np.ptp(ax.get_ylim())]) / extent(ax)
    spots, fanned, free = KDTree(points / unit), points.copy(), np.ones(len(points), dtype=bool)
    # In a crowd, marks touch by chance, and moving them would only blur it.
    few = len(points) <= _MOST_LABELS
    reach, order = 0.8 * size if few else 0.05, np.lexsort(points.T)
    for first in order[spots.query_ball_point(spots.data[order], reach, return_length=True) > 1].tolist():
        pile = [k for k in spots.query_ball_point(spots.data[first], reach) if free[k]] if free[first] else []
        free[pile] = False
        if len(pile) > 1:
            steps = np.arange(len(pile)) + 0.5
            if few and len(pile) <= _MOST_IN_A_RING:  # there a line can reach each of them
                fan = np.exp(2j * np.pi * steps / len(pile)) * 0.55 * size / np.sin(np.pi / len(pile))
            else:
                fan = np.sqrt(steps) * np.exp(1j * _GOLDEN_ANGLE * steps)
                fan *= min(0.62 * size, 0.06 * min(extent(ax)) / np.sqrt(len(pile)))
            pile.sort(key=names.__getitem__)
            fanned[pile] = points[pile].mean(axis=0) + np.column_stack([fan.real, fan.imag]) * unit
    return fanned


def _axis_names(page: Page, ids: list[str], of: str, points: Array) -> list[str]:
    """Each axis by the parameters at its ends or, for languages, by the states that lean most to them."""
    if of == "parameters":
        return [axis_name(ids, values, naming.plain_labels(page, ids)) for values in points.T]
    if page.table is None or not set(ids) <= set(page.table.languages):
        return [""] * points.shape[1]
    owners, states, leanings = _leanings(page.table, ids, points)
    short, names = naming.plain_labels(page, states), []
    for one in page.table.parameter_info:
        if len(one.states) == 2:
            short[one.id] += f": {one.state_name(1)}"
    for values in leanings.T:
        both_ways = (values < 0).any() and (values > 0).any()
        names.append(axis_name(states, values, short) if both_ways else "")
        used = [owners[states.index(state)] for end in axis_ends(states, values, 1) for state in end]
        leanings[np.isin(owners, used)] = np.nan
    if any(names) and _LEANING not in page.notes:
        page.notes.append(_LEANING)
    return names


def _leanings(table: Table, ids: list[str], points: Array) -> tuple[list[int], list[str], Array]:
    """For each state but the first of two: its parameter, its name, and how far its languages lie along each axis.

    That is the sum of their coordinates, less the mean of the languages for which the parameter is known.
    """
    row = {key: k for k, key in enumerate(table.languages)}
    cells, owners, states, sums = table.cells[[row[key] for key in ids]], [], [], [np.empty((0, points.shape[1]))]
    for j, one in enumerate(table.parameter_info):
        known, count = cells[:, j] >= 0, len(one.states)
        codes = np.arange(count <= 2, count)
        owners += [j] * len(codes)
        states += [f"{one.id}={one.states[code]}" if count > 2 else one.id for code in codes]
        centred = points[known] - points[known].sum(axis=0) / max(known.sum(), 1)
        sums.append((cells[known, j] == codes[:, None]) @ centred)
    return owners, states, np.vstack(sums)
