"""A map of the world's land, cut in the Atlantic so that the Pacific is whole. It needs no network.

The outlines are Natural Earth's, which are in the public domain.
"""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from synheat.plotting.style import FAINT, GREY
from synheat.result import Array

CUT = -27.0
"""The longitude of the world map's left edge, between Cape Verde and Brazil."""
_PER_DEGREE = 20
_MARGIN, _WIDEST_REGION = 2.0, 230.0


@cache
def land() -> tuple[Array, ...]:
    """The land as polygons, largest first, each with a row of longitude (-180 to 180) and latitude for a corner.

    Fill them without a stroke: an inland sea is joined to the coast by a line of no width.
    """
    lines = files("synheat.plotting").joinpath("land.txt").read_text("ascii").splitlines()
    steps = (np.array(line.split(), int).reshape(-1, 2) for line in lines if not line.startswith("#"))
    return tuple(one.cumsum(axis=0) / _PER_DEGREE for one in steps)


class Window(NamedTuple):
    """The part of the world that a map shows, in degrees. ``east`` may be past 180."""

    west: float = CUT
    east: float = CUT + 360
    south: float = -57.0
    north: float = 78.0

    @property
    def stretch(self) -> float:
        """How much longer a degree of latitude is drawn than one of longitude."""
        return 1.15 if self.east - self.west >= 360 else 1 / np.cos(np.radians((self.south + self.north) / 2))

    @property
    def aspect(self) -> float:
        """The map's width over its height."""
        return (self.east - self.west) / (self.north - self.south) / self.stretch

    def __str__(self) -> str:
        """Its edges in words.

        >>> print(Window(170, 200, -20, 5))
        170°E to 160°W, 20°S to 5°N
        """
        west, east = ((edge + 180) % 360 - 180 for edge in self[:2])
        spans = ((west, east, "EW"), (self.south, self.north, "NS"))
        return ", ".join(" to ".join(f"{abs(at):.0f}°{sides[at < 0]}" for at in ends) for *ends, sides in spans)

    def x(self, longitude: Array) -> Array:
        """Longitudes as they stand on this map: from ``west`` up."""
        return (np.asarray(longitude) - self.west) % 360 + self.west

    def land(self) -> list[Array]:
        """The polygons that reach into the window, moved by whole turns to where they stand on this map."""
        moved = (polygon + np.array([turn, 0]) for polygon in land() for turn in (-360, 0, 360))
        low, high = (self.west, self.south), (self.east, self.north)
        return [one for one in moved if (one.max(axis=0) > low).all() and (one.min(axis=0) < high).all()]


def window(longitude: Array, latitude: Array) -> Window:
    """The region that holds these places, or the world if they are spread over most of it. NaN is left out.

    >>> fiji_and_samoa = window(np.array([178.0, -172.0]), np.array([-18.0, -14.0]))
    >>> fiji_and_samoa.x(np.array([178, -172])).tolist()
    [178.0, 188.0]
    """
    placed = np.isfinite(longitude) & np.isfinite(latitude)
    if not placed.any():
        return Window()
    around, (south, north) = np.sort(longitude[placed] % 360), (latitude[placed].min(), latitude[placed].max())
    gaps = np.diff(around, append=around[0] + 360)
    west, wide = (around[(gaps.argmax() + 1) % len(around)] + 180) % 360 - 180, 360 - gaps.max()
    if wide > _WIDEST_REGION:
        return Window(south=float(min(south - 2, -57)), north=float(max(north + 2, 78)))
    middle, level = west + wide / 2, (south + north) / 2
    stretch = 1 / np.cos(np.radians(min(abs(level), 75)))
    high = max(1.12 * (north - south) + _MARGIN, 1.1 * wide / stretch / 2.6)
    wide = min(max(1.1 * wide, 1.6 * high * stretch), 359)
    edges = middle - wide / 2, middle + wide / 2, max(level - high / 2, -90), min(level + high / 2, 90)
    return Window(*map(float, edges))


def draw_land(ax: Axes, view: Window) -> None:
    """Fill an Axes with the map. A place is then drawn at ``view.x(longitude), latitude``."""
    ax.add_collection(PolyCollection(view.land(), facecolors=FAINT, linewidths=0, zorder=0), autolim=False)
    ax.set(xlim=(view.west, view.east), ylim=(view.south, view.north), xticks=[], yticks=[], facecolor="none")
    ax.set_aspect(view.stretch)
    for spine in ax.spines.values():
        spine.set(visible=True, linewidth=0.4, color=GREY)
