"""A tree of languages, with clades folded into wedges where the languages are too many for a page."""

from __future__ import annotations

import heapq
from collections import Counter
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.ticker import FixedLocator, NullLocator

from synheat.errors import counted, listed
from synheat.phylogeny.tree import Tree
from synheat.plotting import naming, style, text
from synheat.plotting.page import BELOW, Page, extent, style_axes
from synheat.plotting.rankings import row_limit
from synheat.plotting.style import Mark
from synheat.result import Array

_ROW, _USUAL_ROWS, _FOLDED_ROWS = 8.6, 90, 70
_WIDEST_NAME, _BAR = 215.0, 36.0
_METHODS = {"upgma": "UPGMA", "nj": "neighbour joining"}
_SUPPORTS = (
    (0.9, style.INK, style.INK, "support ≥ 90%"),
    (0.7, style.INK, "white", "support 70–89%"),
    (0.5, "white", "white", "support 50–69%"),
)
"""The least support for a dot, the colours of its halves, and its name."""


def _leaves(children: list[list[int]]) -> list[list[int]]:
    leaves: list[list[int]] = []
    for node, own in enumerate(children):
        leaves.append([leaf for child in own for leaf in leaves[child]] or [node])
    return leaves


def _expanded_nodes(
    children: list[list[int]], leaves: list[list[int]], families: tuple[str, ...], most: int
) -> set[int]:
    """The inner nodes to unfold within ``most`` rows: first those with most languages outside their main family."""

    def priority(node: int) -> tuple[float, int]:
        main = max(Counter(filter(None, map(families.__getitem__, leaves[node]))).values(), default=0)
        return 0.8 * main - len(leaves[node]), node

    opened, rows, waiting = set(), 1, [priority(len(children) - 1)]
    while waiting:
        node = heapq.heappop(waiting)[1]
        if children[node] and rows + len(children[node]) - 1 <= most:
            opened.add(node)
            rows += len(children[node]) - 1
            for child in children[node]:
                heapq.heappush(waiting, priority(child))
    return opened


def _tips(children: list[list[int]], leaves: list[list[int]], opened: set[int]) -> list[int]:
    """The nodes that take a row, from the top down, with the smaller clades first."""
    tips, stack = [], [len(children) - 1]
    while stack:
        node = stack.pop()
        if node in opened:
            stack += sorted(children[node], key=lambda child: len(leaves[child]))[::-1]
        else:
            tips.append(node)
    return tips


def _clade_name(names: list[str], families: list[str], room: float) -> str:
    """A clade's size, and its languages or its main families, as far as there is room."""
    ranked = sorted(Counter(filter(None, families)).items(), key=lambda item: (-item[1], item[0]))
    if len(names) <= 3 or not ranked:
        options = [listed(sorted(names), most) for most in (4, 3, 2, 1)]
    elif ranked[0][1] == len(names):
        options = [f"{len(names):,} {ranked[0][0]}"]
    else:
        options = []
        for most in (3, 2, 1):
            rest = len(names) - sum(count for _, count in ranked[:most])
            parts = [f"{count:,} {family}" for family, count in ranked[:most]]
            options.append(", ".join(parts + [counted(rest, "other")] * bool(rest)))
    return next((words for words in options if text.width(text.one_line(words)) <= room), options[-1])


def tree(result: Tree, page: Page, *, most: int | None = None, support: bool = True) -> None:
    """The tree in no more than ``most`` rows, with its bootstrap ``support`` and the languages' families."""
    children = result.children()
    leaves, count = _leaves(children), len(result.languages)
    rows = row_limit(page, most, _USUAL_ROWS if count <= _USUAL_ROWS else _FOLDED_ROWS)
    opened = _expanded_nodes(children, leaves, result.families, rows)
    tips = _tips(children, leaves, opened)
    folded = len(tips) < count

    x, y = np.zeros(len(children)), np.zeros(len(children))
    for node in range(len(children) - 2, -1, -1):
        x[node] = x[result.parents[node]] + max(result.lengths[node], 0)
    y[tips] = range(len(tips))
    for node in sorted(opened):
        y[node] = (y[children[node]].min() + y[children[node]].max()) / 2
    deepest = float(x.max()) or 1.0
    if result.rooted:
        x = deepest - x

    looks = naming.family_marks(page, result.families, bars=folded)
    names = naming.display_names(page, result.languages, "languages")
    coloured = set(looks) != {style.PLAIN}
    bar = _BAR if folded and coloured else 0
    room = min(_WIDEST_NAME, 0.45 * page.room(style.WIDE, 0)[0])
    words = [
        text.elided(
            _clade_name([names[k] for k in leaves[tip]], [result.families[k] for k in leaves[tip]], room), room
        )
        for tip in tips
    ]
    indent = bar + 6 if bar else 11 if coloured else 4
    beside = indent + max(map(text.width, words)) + 3
    title = f"Tree of {counted(count, 'language')}: {_METHODS[result.method]} on {naming.distance(result.distance)}"
    ax = page.open(title, max(_ROW * (len(tips) + 0.5), 60), left=4, right=0, below=BELOW)
    _scale(ax, deepest, beside, result.rooted)
    ax.set_ylim(len(tips) - 0.2, -0.7)
    edge = 0 if result.rooted else deepest

    _branches(ax, result.parents, children, opened, x, y)
    wedges = [tip for tip in tips if children[tip]]
    ends = {tip: (min if result.rooted else max)(x[leaves[tip]]) for tip in tips}
    corners = [[(x[tip], y[tip]), (ends[tip], y[tip] - 0.42), (ends[tip], y[tip] + 0.42)] for tip in wedges]
    ax.add_collection(
        PolyCollection(corners, facecolors=style.FAINT, edgecolors=style.INK, linewidths=0.4), autolim=False
    )
    if not result.rooted:
        ax.hlines(y[tips], list(ends.values()), edge, color=style.GREY, lw=0.4, linestyles=":")
    if bar:
        _family_bars(ax, edge, [[looks[k] for k in leaves[tip]] for tip in tips])
    elif coloured:
        spots = np.column_stack([np.full(len(tips), edge + 6 * _point(ax)), y[tips]])
        style.scatter(ax, spots, [looks[tip] for tip in tips], 5)
    after = text.shifted(ax, ax.transData, indent, 0)
    for tip, name in zip(tips, words, strict=True):
        text.write(ax, edge, y[tip], name, transform=after)
    if support:
        _supports(page, result, sorted(opened) + wedges, x, y)

    if folded:
        page.notes.append(f"Not every language is named: {counted(len(wedges), 'clade')} folded into wedges.")
    if bar:
        page.notes.append("A bar shows the families in its row.")
    page.notes.append(f"Weights: {result.weights}.")
    if not result.rooted:
        page.notes.append(
            "The tree has no root" + "; negative lengths are drawn as 0" * bool((result.lengths < 0).any()) + "."
        )
    if result.left_out:
        page.notes.append(f"Left out for too few cells: {counted(len(result.left_out), 'language')}.")


def _scale(ax: Axes, deepest: float, beside: float, rooted: bool) -> None:
    """An axis under the branches alone, with ``beside`` points left for the names."""
    style_axes(ax, "Height (half the distance between two clades)" if rooted else "Branch length")
    share = max(1 - beside / extent(ax)[0], 0.2)
    ticks = np.asarray(ax.xaxis.get_major_locator().tick_values(0, deepest))
    ax.xaxis.set_major_locator(FixedLocator(ticks[(ticks >= 0) & (ticks <= deepest)].tolist()))
    ax.yaxis.set_major_locator(NullLocator())
    start, end = -0.02 * deepest, 1.02 * deepest / share - 0.02 * deepest
    ax.set_xlim((deepest - start, deepest - end) if rooted else (start, end))
    ax.xaxis.label.set_x(share / 2)
    ax.spines["left"].set_visible(False)
    ax.spines["bottom"].set_bounds(0, deepest)


def _branches(ax: Axes, parents: Array, children: list[list[int]], opened: set[int], x: Array, y: Array) -> None:
    nodes = np.array([child for node in sorted(opened) for child in children[node]], dtype=int)
    above, gaps = parents[nodes], np.full(len(nodes), np.nan)
    across, up = (
        np.ravel([x[above], x[above], x[nodes], gaps], "F"),
        np.ravel([y[above], y[nodes], y[nodes], gaps], "F"),
    )
    ax.plot(across, up, color=style.INK, lw=0.6, solid_joinstyle="miter", scalex=False, scaley=False)


def _point(ax: Axes) -> float:
    """One point to the right, along the tree's axis."""
    return float(np.diff(ax.get_xlim())[0]) / extent(ax)[0]


def _family_bars(ax: Axes, edge: float, rows: list[list[Mark]]) -> None:
    unit = _point(ax)
    corners, colours = [], []
    for row, looks in enumerate(rows):
        left = edge + 3 * unit
        for look, count in sorted(
            Counter(looks).items(), key=lambda item: (item[0] == style.REST, -item[1], item[0])
        ):
            right = left + _BAR * unit * count / len(looks)
            corners.append([(left, row - 0.38), (right, row - 0.38), (right, row + 0.38), (left, row + 0.38)])
            colours.append(look.fill)
            left = right
    ax.add_collection(PolyCollection(corners, facecolors=colours, linewidths=0), autolim=False)


def _supports(page: Page, result: Tree, nodes: list[int], x: Array, y: Array) -> None:
    """A dot on each node that half the replicates have, and its percentage where the branch is long enough."""
    ax, inner = page.ax, np.array(nodes, dtype=int)
    inner = inner[np.isfinite(result.support[inner])]
    if not len(inner):
        return
    shares, ceiling = result.support[inner].round(2), np.inf
    for floor, left, right, name in _SUPPORTS:
        own = inner[(shares >= floor) & (shares < ceiling)]
        look: dict[str, Any] = {"mfc": left, "mfcalt": right, "fillstyle": "full" if left == right else "left"}
        (dots,) = ax.plot(x[own], y[own], "o", ms=3.6, mec=style.INK, mew=0.5, zorder=4, **look)
        if len(own):
            page.legend.append((dots, name))
        ceiling = floor
    over = text.shifted(ax, ax.transData, -2.5, 1.2)
    for node in inner[shares >= _SUPPORTS[-1][0]].tolist():
        number = f"{100 * result.support[node]:.0f}"
        if result.lengths[node] / abs(_point(ax)) >= text.width(number, style.TINY) + 4:
            text.write(
                ax,
                x[node],
                y[node],
                number,
                style.TINY,
                colour=style.MUTED,
                ha="right",
                va="baseline",
                transform=over,
            )
    page.notes.append(
        f"Support is from {counted(result.bootstrap, 'bootstrap replicate')}; a node with no dot has under 50%."
    )
