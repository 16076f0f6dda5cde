"""Colours and sizes. Lengths are in points; the hues are Paul Tol's, chosen for colour-blind readers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import Transform

from synheat.result import Array

WIDE, NARROW = 504.0, 330.0
"""Figure widths. The first fills a journal's page (178 mm)."""
TITLE, BODY, SMALL, TINY = 8.5, 7.5, 6.5, 5.5
DENSE = 1_500
"""A layer of more marks than this is stored as an image, to keep files small."""

INK, MUTED, GREY, FAINT = "#1a1a1a", "#5c5c5c", "#b0b0b0", "#e8e8e8"
BLUE, RED, YELLOW = "#4477aa", "#cc3311", "#ffdd44"
_HUES = ("#332288", "#cc6677", "#117733", "#ddcc77", "#88ccee", "#882255", "#44aa99", "#999933", "#aa4499")
_SHAPES = {"s": 0.9, "^": 1.15, "D": 0.8, "v": 1.15, "P": 1.2, "<": 1.15, "X": 1.2, ">": 1.15, "p": 1.1, "*": 1.5}
"""The shapes of groups, each with the scale at which it looks as large as a circle."""


class Mark(NamedTuple):
    colour: str
    shape: str = "o"

    @property
    def fill(self) -> str:
        """The colour of an area. It has no shape to go by, so grey is paler: some readers see teal as mid-grey."""
        return "#dddddd" if self == REST else self.colour

    def size(self, circle: float) -> float:
        return circle * _SHAPES.get(self.shape, 1)


PLAIN, REST = Mark(BLUE), Mark(GREY)


def mark(k: int) -> Mark:
    """The mark of the k-th group. Any nine in a row differ in both colour and shape."""
    return Mark(_HUES[k % len(_HUES)], list(_SHAPES)[k % len(_SHAPES)])


def commonest(groups: Iterable[str]) -> dict[str, Mark]:
    """Marks for the largest groups that have a name and two members or more.

    >>> list(commonest(["b", "a", "", "", "b", "a", "c", "b"]))
    ['b', 'a']
    """
    ranked = sorted((-size, group) for group, size in Counter(groups).items() if group and size > 1)
    return {group: mark(k) for k, (_, group) in enumerate(ranked[: len(_HUES)])}


def dot(look: Mark) -> Line2D:
    """A mark as it stands in a legend."""
    return Line2D([], [], ls="", marker=MarkerStyle(look.shape), color=look.colour, ms=look.size(4.5), mew=0)


def scatter(ax: Axes, points: Array, looks: Sequence[Mark], size: float, at: Transform | None = None) -> None:
    """Draw points with marks ``size`` across: the grey ones first, then the groups by falling size."""
    members: dict[Mark, list[int]] = {}
    for k, look in enumerate(looks):
        members.setdefault(look, []).append(k)
    for look in sorted(members, key=lambda look: (look != REST, -len(members[look]), look)):
        own = points[members[look]]
        ax.plot(
            *own[np.lexsort(own.T)].T,
            ls="",
            marker=look.shape,
            color=look.colour,
            ms=look.size(size),
            mec="white",
            mew=size / 14,
            zorder=3,
            transform=at or ax.transData,
            clip_on=False,
            rasterized=len(points) > DENSE,
        )
