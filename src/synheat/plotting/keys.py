"""What stands under a drawing: the legend of its marks, and lists of its points."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.transforms import Transform

from synheat.plotting import style, text
from synheat.plotting.style import SMALL, TINY, Mark

_HANDLE, _INDENT, _GAP, _STRIP = 10.5, 14.0, 9.0, 30.0


class Entry(NamedTuple):
    """A point in a list, with its ``place`` from 0 to 1 on a short axis if it has one."""

    words: str
    look: Mark
    place: float | None = None


class Listing(NamedTuple):
    """Groups of points under a heading, in so many columns. A group is kept within one."""

    heading: str
    groups: Sequence[Sequence[Entry]]
    columns: int


def _columns(heights: Sequence[float], count: int) -> list[range]:
    """The items of each of up to ``count`` columns of about the same height."""
    tallest = min(heights) * np.ceil(sum(heights) / count / min(heights) - 1e-9)
    own = [int((end - height / 2) / tallest) for end, height in zip(accumulate(heights), heights, strict=True)]
    return [range(own.index(k), own.index(k) + own.count(k)) for k in sorted(set(own))]


def _write(ax: Axes, at: Transform, x: float, y: float, lines: list[str], size: float) -> None:
    """Lines of text, the first of them centred on ``y``."""
    text.write(ax, x, y + 0.4 * size, "\n".join(lines), size, transform=at, va="top")


def legend(ax: Axes, at: Transform, entries: Sequence[tuple[Artist, str]], room: float) -> float:
    """Draw a legend down from the origin of ``at``, which counts in points, and return its height."""
    names = [text.folded(name, max(room / 2, min(room, 220)) - _INDENT - _GAP, 3) for _, name in entries]
    widths = [max(map(text.width, lines)) + _INDENT + _GAP for lines in names]
    heights = [(text.LEADING * len(lines) + 0.2) * SMALL for lines in names]
    layouts = (_columns(heights, count) for count in range(len(names), 0, -1))
    fitting = (one for one in layouts if sum(max(widths[k] for k in own) for own in one) <= room)
    columns, x = next(fitting, [range(len(names))]), 0.0
    for column in columns:
        y = -SMALL / 2
        for k in column:
            ax.add_artist(_sample(entries[k][0], at, x, y))
            _write(ax, at, x + _INDENT, y, names[k], SMALL)
            y -= heights[k]
        x += max(widths[k] for k in column)
    return max(sum(heights[k] for k in column) for column in columns)


def _sample(handle: Artist, at: Transform, x: float, y: float) -> Artist:
    """A short line with the marker of a line, or a patch of anything else's colour."""
    sample: Artist
    if isinstance(handle, Line2D):
        sample = Line2D(x + _HANDLE * np.array([0, 0.5, 1]), [y] * 3, markevery=[1])
        sample.update_from(handle)
    else:
        corners = [(x, y - 2.3), (x + _HANDLE, y - 2.3), (x + _HANDLE, y + 2.3), (x, y + 2.3)]
        sample = PolyCollection([corners], facecolors=handle.get_facecolor(), linewidths=0)  # type: ignore[attr-defined]
    sample.set_transform(at)
    sample.set_clip_on(False)
    sample.set_label("_legend")
    return sample


def listing(ax: Axes, at: Transform, points: Listing, room: float) -> float:
    """Draw a list of points as `legend` draws a legend."""
    heading = text.wrapped(points.heading, room)
    _write(ax, at, 0, -SMALL / 2, heading, SMALL)
    top, count = (text.LEADING * len(heading) + 0.5) * SMALL, max(min(points.columns, int(room / 120)), 1)
    strips = any(entry.place is not None for group in points.groups for entry in group)
    indent, gap = _STRIP + 10 if strips else 7, 5 if any(group[1:] for group in points.groups) else 0.5
    names = [
        [text.folded(entry.words, room / count - indent - 4, 3, TINY) for entry in group] for group in points.groups
    ]
    heights = [text.LEADING * TINY * sum(map(len, group)) + gap for group in names]
    columns, spots, looks, grounds = _columns(heights, count), [], [], []
    for number, column in enumerate(columns):
        x, y = number * room / count, -top - TINY / 2
        for k in column:
            upper, lower = y + 3.5, y + 3.5 - heights[k] + gap
            grounds.append([(x, upper), (x + _STRIP + 7, upper), (x + _STRIP + 7, lower), (x, lower)])
            for entry, lines in zip(points.groups[k], names[k], strict=True):
                spots.append((x + 3.5 + _STRIP * (entry.place or 0), y))
                looks.append(entry.look)
                _write(ax, at, x + indent, y, lines, TINY)
                y -= text.LEADING * TINY * len(lines)
            y -= gap
    if strips:
        ground = PolyCollection(grounds, facecolors="#f2f2f2", linewidths=0, transform=at, clip_on=False)
        ax.add_collection(ground, autolim=False)
    style.scatter(ax, np.array(spots), looks, 4, at)
    return top + max(sum(heights[k] for k in column) for column in columns)
