"""The frame of a drawing: its figure, margins, title, legend and caption.

Margins are worked out from the widths of the text. Constrained layout draws each figure twice, which makes the
figures of an analysis over 50% slower, and it would move the Axes after their labels had been placed.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator, ScalarFormatter
from matplotlib.transforms import Affine2D, Bbox, ScaledTranslation, Transform

from synheat.keywords import as_flags
from synheat.plotting import keys, text
from synheat.plotting.quick import LINE, PAD, TICK, QuickAxes
from synheat.plotting.rendering import render
from synheat.plotting.style import BODY, INK, MUTED, SMALL, TITLE, WIDE
from synheat.result import Array
from synheat.table import Table

LEFT, BELOW = 42.0, 27.0
"""Room for the numbers and the name of an axis."""
_EDGE, _HEADING, _GUTTER = 6.0, 14.0, 12.0


class _NotebookFigure(Figure):
    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return render(self, "png", dpi=240), {"width": round(120 * self.get_figwidth())}


class _NotebookAxes(Axes):
    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return cast(_NotebookFigure, self.figure)._repr_png_()


def extent(ax: Axes) -> tuple[float, float]:
    """The width and height of an Axes in points."""
    return ax.bbox.width * 72 / ax.figure.dpi, ax.bbox.height * 72 / ax.figure.dpi


def style_axes(ax: Axes, x: str = "", y: str = "", *, whole: str = "", size: float = BODY) -> None:
    """Give an Axes light spines, named axes and ticks that fit. ``whole`` names the axes that count things."""
    ax.set_facecolor("none")
    ax.grid(False)
    for side, spine in ax.spines.items():
        spine.set_visible(side in ("left", "bottom"))
        spine.set_linewidth(LINE)
        spine.set_color(INK)
    ax.tick_params(which="both", labelsize=SMALL, colors=INK, width=LINE, length=TICK, pad=PAD, direction="out")
    ax.tick_params(which="minor", length=1.5, width=0.4)
    for axis, name, room, spacing in zip((ax.xaxis, ax.yaxis), (x, y), extent(ax), (30, 21), strict=True):
        axis.set_label_text(name, **text.literal(name, size))
        axis.labelpad = 3
        if axis.get_scale() == "linear":
            bins = min(max(int(room / spacing), 2), 7)
            integer = (axis is ax.xaxis and "x" in whole) or (axis is ax.yaxis and "y" in whole)
            axis.set_major_locator(MaxNLocator(bins, steps=[1, 2, 5, 10], integer=integer, min_n_ticks=2 - integer))
            axis.set_major_formatter(_Numbers(useOffset=False))


class _Numbers(ScalarFormatter):
    """Tick labels with no shared offset or power of ten, which would collide with the title."""

    def get_offset(self) -> str:
        return ""

    def __call__(self, x: float, pos: int | None = None) -> str:
        if super().get_offset():
            return self.fix_minus(f"{x:.3g}".replace("e+0", "e").replace("e-0", "e-"))
        return self.fix_minus(f"{x:,.0f}") if abs(x) >= 10_000 and x == int(x) else super().__call__(x, pos)


def heading(ax: Axes, words: str, size: float = BODY, *, left: float = 0, up: float = 4, room: float = 0) -> int:
    """Set the title, which starts ``left`` points before the Axes, and return its number of lines."""
    lines = text.wrapped(words, (room or extent(ax)[0] + _GUTTER) / (1.15 if size == TITLE else 1), size)
    title = ax.set_title("\n".join(lines), y=1, **text.literal("".join(lines), size, bold=size == TITLE))
    title.set(x=0, ha="left", va="baseline", transform=text.shifted(ax, ax.transAxes, -left, up))
    return len(lines)


def picture(ax: Axes, values: Array, colours: ScalarMappable, box: Sequence[float] = (0, 1, 0, 1)) -> None:
    """An array as sharp cells, from the bottom up, in a part of the Axes: left, right, bottom and top."""
    image = AxesImage(ax, interpolation="none", origin="lower", extent=tuple(box), transform=ax.transAxes)  # type: ignore[arg-type]
    image.set_data(colours.to_rgba(np.ma.masked_invalid(values), bytes=True))
    image.set_clip_on(False)
    ax.add_image(image)


def write_message(ax: Axes, message: str) -> None:
    """Explain, in its middle, why an Axes is empty."""
    lines = text.wrapped(message, 0.9 * extent(ax)[0], BODY)
    text.write(ax, 0.5, 0.5, "\n".join(lines), BODY, colour=MUTED, ha="center", va="center", transform=ax.transAxes)


@dataclass
class Page:
    """One drawing, on the caller's Axes or on a figure of its own. Call `open`, draw, and then `close`."""

    given: Axes | None
    title: str | None = None
    table: Table | None = None
    caption: bool = True
    simulated: bool = False
    """Whether the drawing is of simulated data, whatever the table."""
    notes: list[str] = field(default_factory=list)
    """Sentences for the caption: what was left out, and what the marks mean."""
    legend: list[tuple[Artist, str]] = field(default_factory=list)
    lists: list[keys.Listing] = field(default_factory=list)
    """Points that are listed under the drawing."""
    final: bool = False
    """Whether the figure goes straight to a file, so that its ticks need not be open to change."""

    @property
    def most_listed(self) -> int:
        """How many points a list may hold. Under the caller's Axes there is no room for one."""
        return 300 if self.given is None else 0

    def room(self, width: float, height: float) -> tuple[float, float]:
        """The size of the caller's Axes; without one, the size that is wished for."""
        return (width, height) if self.given is None else extent(self.given)

    def open(
        self,
        title: str,
        height: float,
        *,
        width: float = WIDE,
        left: float = LEFT,
        right: float = 6,
        below: float = BELOW,
    ) -> Axes:
        """The Axes to draw on. A new one is ``height`` high, between the margins of a figure ``width`` wide."""
        self.title = title if self.title is None else str(self.title)
        self._left, self._right, self._below = left, right, below
        if self.given is not None:
            self.ax = self.given
        else:
            figure = _NotebookFigure((width / 72, height / 72), dpi=144, facecolor="white")
            box = ((_EDGE + left) / width, 0, 1 - (2 * _EDGE + left + right) / width, 1)
            self.ax = figure.add_axes(box, axes_class=QuickAxes if self.final else _NotebookAxes)
        return self.ax

    def blank(self, title: str, height: float, width: float = WIDE) -> Axes:
        """As `open`, with no axes and no margins."""
        ax = self.open(title, height, width=width, left=0, right=0, below=0)
        ax.set_axis_off()
        return ax

    def empty(self, title: str, why: str) -> None:
        """A page with nothing to draw."""
        write_message(self.blank(title, 50), why)

    def panels(self, title: str, count: int, columns: int, height: float) -> list[Axes]:
        """Open the page as a grid of Axes, each ``height`` high with its heading and axes."""
        rows = -(-count // columns)
        host = self.blank(title, rows * height)
        return [
            self.panel(host, (k % columns / columns, 1 - (k // columns + 1) / rows, 1 / columns, 1 / rows))
            for k in range(count)
        ]

    @staticmethod
    def panel(host: Axes, cell: Sequence[float], more: float = 0) -> Axes:
        """An Axes that, with its heading and axes, fills a part of ``host``: left, bottom, width and height.

        The names of its axes have ``more`` room than usual.
        """
        (x, y, wide, high), (across, up) = cell, extent(host)
        left, right = min((LEFT + more) / across, wide / 2), min(_GUTTER / across, wide / 8)
        below, above = min((BELOW + 3 + more) / up, high / 2), min(_HEADING / up, high / 4)
        box = (x + left, y + below, wide - left - right, high - below - above)
        return host.inset_axes(box, axes_class=QuickAxes if isinstance(host, QuickAxes) else None)

    def colour_bar(self, image: ScalarMappable, name: str, *, gap: float = 8) -> None:
        """A scale of colours, ``gap`` points to the right of the Axes. It takes 50 points more."""
        ax, (across, up) = self.ax, extent(self.ax)
        (low, high), bottom, right = image.get_clim(), 1 - min(150 / up, 1), 1 + (gap + 7) / across
        picture(ax, np.linspace(low, high, 256)[:, None], image, (1 + gap / across, right, bottom, 1))
        ticks = np.asarray(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high))
        ticks = ticks[(ticks >= low) & (ticks <= high + 1e-9 * (high - low))] if high > low else np.array([low])
        heights = bottom + (1 - bottom) * (ticks - low) / (high - low or 1)
        ax.plot(
            [right] * len(ticks),
            heights,
            ls="",
            marker=1,
            ms=TICK,
            mew=LINE,
            color=INK,
            clip_on=False,
            transform=ax.transAxes,
        )
        numbers = [f"{tick:.6g}".replace("-", "−") for tick in ticks]
        for height, number in zip(heights, numbers, strict=True):
            text.write(ax, right, height, number, transform=text.shifted(ax, ax.transAxes, TICK + PAD, 0))
        beyond = text.shifted(ax, ax.transAxes, TICK + PAD + 3 + max(map(text.width, numbers), default=0), 0)
        text.write(ax, right, (1 + bottom) / 2, name, BODY, ha="center", va="top", rotation=90, transform=beyond)

    def close(self) -> Axes:
        """Add the title, the legend and the caption, and make a figure of our own tall enough for them."""
        ax, own = self.ax, self.given is None
        across, up = extent(ax)
        left = self._left * own
        room = across + left + self._right * own
        title = self.title or ""
        if self.simulated or (self.table is not None and self.table.source.simulated):
            title = f"{title} (simulated data)" if title else "Simulated data"
        above = _EDGE
        if title:
            above += 5 + text.LEADING * TITLE * heading(ax, title, TITLE, left=left, up=7, room=room)
        below = self._below
        if self.legend:
            below += 4 + keys.legend(ax, self._points(-left, -below - 4), self.legend, room)
        for points in self.lists:
            below += 7 + keys.listing(ax, self._points(-left, -below - 7), points, room)
        if self.caption and (lines := text.wrapped(as_flags(" ".join(self.notes)), room)):
            corner = text.shifted(ax, ax.transAxes, -left, -below - 4)
            text.write(ax, 0, 0, "\n".join(lines), colour=MUTED, va="top", transform=corner)
            below += 4 + len(lines) * text.LEADING * SMALL
        if own:
            below += _EDGE
            box, height = ax.get_position(original=True), above + up + below
            cast(Figure, ax.figure).set_figheight(height / 72)
            ax.set_position(Bbox.from_bounds(box.x0, below / height, box.width, up / height))
        return ax

    def _points(self, right: float, up: float) -> Transform:
        """Coordinates in points, from a place so far from the lower left corner of the Axes."""
        inches = Affine2D().translate(right, up).scale(1 / 72)
        return inches + self.ax.figure.dpi_scale_trans + ScaledTranslation(0, 0, cast(Affine2D, self.ax.transAxes))
