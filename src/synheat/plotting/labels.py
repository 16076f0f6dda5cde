"""Greedy placement of labels beside points, without overlaps, and so that none can be taken for another's."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from synheat.plotting import style, text
from synheat.plotting.page import extent
from synheat.result import Array

WIDEST, _MOST_LINES = 100.0, 4
_TURNS = np.exp(2j * np.pi * np.array([0, 8, 4, 12, 2, 6, 14, 10, 1, 7, 15, 9, 3, 5, 13, 11]) / 16)
_WAYS = np.column_stack([_TURNS.real, _TURNS.imag]).round(9)
_RINGS = [
    (np.tile(_WAYS[:ways], (len(reaches), 1)), np.repeat(reaches, ways))
    for ways, reaches in ((8, [0]), (16, [7, 14, 24]), (16, [38, 56, 80]))
]
"""Directions from a point and lengths of a leader line, in the batches in which they are tried."""
_TRIES_A_LABEL = 3
_CLEAR = 2.0
"""How much farther from a label than its own point every other must be."""


def _overlapping(boxes: Array, others: Array) -> Array:
    """Boxes by others: whether they overlap. A box is left, bottom, right and top."""
    a, b = boxes.T[:, :, None], others.T
    return (a[0] < b[2]) & (b[0] < a[2]) & (a[1] < b[3]) & (b[1] < a[3])


class _Placer:
    """Gives each point that asks a box, as near as it can be. Where there is a choice, it keeps off ``lines``."""

    def __init__(self, points: Array, room: Sequence[float], radius: float, lines: Array, rings: int) -> None:
        self.points, self.room, self.radius, self.lines, self.rings = points, room, radius, lines, _RINGS[:rings]
        self.taken, self.strokes = np.empty((0, 4)), np.empty((0, 4))

    def place(self, k: int, size: Array) -> tuple[Array, Array | None] | None:
        """A box for a point, and the end of its leader line if it needs one; or nothing if there is no room."""
        point, radius = self.points[k], self.radius
        offsets = np.delete(self.points, k, axis=0) - point
        for ways, reaches in self.rings:
            anchors = ways * (radius + 1 + reaches)[:, None]
            corners = anchors + (np.sign(ways) - 1) / 2 * size
            boxes = np.hstack([corners + point, corners + size + point])
            free = (boxes[:, :2] >= 0).all(axis=1) & (boxes[:, 2:] <= self.room).all(axis=1)
            free &= ~_overlapping(boxes, self.taken).any(axis=1)
            near = offsets[(np.abs(offsets) < size + reaches[-1] + 2 * radius + 2 + _CLEAR).all(axis=1)]
            if reaches[0]:  # a leader passes through no other point
                along, off = ways @ near.T, ways[:, ::-1] * (1, -1) @ near.T
                hit = (along > 0) & (along < radius + 1 + reaches[:, None]) & (np.abs(off) < 0.9 * radius)
                free &= ~hit.any(axis=1)
            options = np.flatnonzero(free)
            outside = np.maximum(np.abs(near - (corners[options] + size / 2)[:, None]) - size / 2, 0)
            options = options[
                ((outside**2).sum(axis=2) > (radius + 1 + _CLEAR / (1 + bool(reaches[0]))) ** 2).all(axis=1)
            ]
            options = options[~_overlapping(boxes[options], self.strokes).any(axis=1)]
            if not len(options):
                continue
            close = self.lines[(np.abs(self.lines[:, :2] - point) < size + radius + 1).all(axis=1)]
            crossed = _overlapping(boxes[options], close).sum(axis=1)
            for best in options[np.argsort(reaches[options] + crossed / (crossed + 4), kind="stable")]:
                if reaches[best]:
                    steps = point + anchors[best] * np.linspace(0.1, 1, 3 + reaches[best] // 3)[:, None]
                    leader = np.hstack([steps - 0.5, steps + 0.5])
                    if _overlapping(leader, self.taken).any():
                        continue
                    self.strokes = np.vstack([self.strokes, leader])
                self.taken = np.vstack([self.taken, boxes[best] + np.array([-2, -0.5, 2, 0.5])])
                return boxes[best], point + anchors[best] if reaches[best] else None
        return None


def _along(spots: Array, edges: tuple[Array, Array] | None) -> Array:
    """Sample points along the edges, as boxes of no size; none if the edges are too many to avoid."""
    if edges is None or len(edges[0]) > style.DENSE / 2:
        return np.empty((0, 4))
    start, end = spots[edges[0]], spots[edges[1]]
    return np.tile((start + (end - start) * np.linspace(0, 1, 12)[:, None, None]).reshape(-1, 2), 2)


def label_points(
    ax: Axes,
    points: Array,
    names: Sequence[str],
    importance: Array,
    *,
    radius: float,
    most: int,
    size: float = style.SMALL,
    edges: tuple[Array, Array] | None = None,
    briefs: Sequence[str] | None = None,
    most_in_full: int | None = None,
) -> list[int]:
    """Name the most important points that there is room for. Set the limits of the Axes first.

    None of ``importance`` NaN is named. Returns the points that got their ``names``.
    A point gets the one of ``briefs`` if there is no room for that, or after the ``most_in_full``.
    Where ``edges`` join the points, names avoid them and stand on a pale ground.
    """
    room, to_axes = extent(ax), ax.transData - ax.transAxes
    spots, at = to_axes.transform(points) * room, to_axes.inverted()
    placer = _Placer(spots, room, radius, _along(spots, edges), 3 if edges is None else 2)
    order = np.lexsort((np.array(names, dtype=object), -np.round(importance, 9)))
    order = order[~np.isnan(importance[order])][: _TRIES_A_LABEL * most]
    named, leaders, grounds = list[int](), list[Array](), list[Array]()
    for k in order.tolist():
        forms = [names[k]] if briefs is None else [names[k], briefs[k]]
        for words in dict.fromkeys(forms[-1:] if len(named) == most_in_full else forms):
            lines = text.folded(words, min(WIDEST, 0.6 * room[0]), _MOST_LINES, size)
            box = np.array([max(text.width(line, size) for line in lines), text.LEADING * size * len(lines)])
            if (found := placer.place(k, box)) is None:
                continue
            (left, bottom, right, top), end = found
            # A name is anchored on the side of its point, so that it stays there under a viewer's narrower font.
            side = "left" if left >= spots[k, 0] else "right" if right <= spots[k, 0] else "center"
            x = {"left": left, "right": right, "center": (left + right) / 2}[side]
            x, y = at.transform(np.divide((x, (bottom + top) / 2), room))
            text.write(ax, x, y, "\n".join(lines), size, ha=side, va="center")
            grounds.append(np.array([(left, bottom), (right, bottom), (right, top), (left, top)]) / room)
            leaders += [] if end is None else [spots[k], end, np.full(2, np.nan)]
            named += [k] * (words == names[k])
            break
        if len(grounds) == most:
            break
    if leaders:
        x, y = (np.array(leaders) / room).T
        dashes = "-" if edges is None else (0, (2, 2))
        ax.plot(x, y, color=style.MUTED, lw=0.35, ls=dashes, zorder=2.6, transform=ax.transAxes)
    if edges is not None and grounds:
        pale = PolyCollection(grounds, facecolors="white", alpha=0.75, linewidths=0, zorder=2.5)
        pale.set_transform(ax.transAxes)
        ax.add_collection(pale, autolim=False)
    return named
