"""Axes for figures that go straight to a file.

matplotlib builds five artists for each tick, so that each can be changed later. That was half the time of an
analysis's figures. These axes draw their ticks directly, in the one style of `page.style_axes`.
"""

from __future__ import annotations

from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis, YAxis
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D

from synheat.plotting import text
from synheat.plotting.style import FAINT, INK, SMALL

TICK, PAD, LINE = 2.5, 2.0, 0.6
"""A tick's length, the space between it and its number, and the width of its line."""


class _QuickAxis(Axis):
    _gridded = False

    def set_tick_params(self, which: str = "major", reset: bool = False, **looks: Any) -> None:
        if which != "minor":
            self._gridded = looks.get("gridOn", self._gridded)

    def set_clip_path(self, path: Any, transform: Any = None) -> None:
        """Nothing here is clipped."""

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        ax, level = self.axes, isinstance(self, XAxis)
        low, high = sorted(self.get_view_interval())
        values, slack = np.asarray(self.get_majorticklocs(), dtype=float), 1e-10 * (high - low)
        numbers = self.get_major_formatter().format_ticks(values.tolist())
        shown = np.flatnonzero((values >= low - slack) & (values <= high + slack))
        along = ax.get_xaxis_transform() if level else ax.get_yaxis_transform()

        def turned(on: Any, off: Any) -> tuple[Any, Any]:
            return (on, off) if level else (off, on)

        def stroke(reach: float, colour: str, width: float) -> None:
            spots = turned(np.repeat(values[shown], 3), np.tile([0, reach, np.nan], len(shown)))
            Line2D(*spots, color=colour, lw=width, transform=along, solid_capstyle="butt").draw(renderer)

        if len(shown):
            if self._gridded:
                stroke(1, FAINT, 0.5)
            stroke(-TICK * ax.figure.dpi / 72 / (ax.bbox.height if level else ax.bbox.width), INK, LINE)
        ha, va = ("center", "top") if level else ("right", "center_baseline")
        beside = text.shifted(ax, along, *turned(0, -TICK - PAD))
        labels = [text.label(*turned(values[k], 0), numbers[k], ha=ha, va=va, transform=beside) for k in shown]
        if name := self.label.get_text():
            depth = max((SMALL if level else text.width(numbers[k]) for k in shown), default=0)
            place = turned(self.label.get_position()[not level], 0)
            beyond = text.shifted(ax, ax.transAxes, *turned(0, -TICK - PAD - depth - self.labelpad))
            turn: dict[str, Any] = {"va": "top"} if level else {"va": "bottom", "rotation": 90}
            size = cast(float, self.label.get_fontsize())
            labels.append(text.label(*place, name, size, ha="center", transform=beyond, **turn))
        for label in labels:
            label.set_figure(ax.figure)
            label.draw(renderer)


class _QuickX(_QuickAxis, XAxis):
    pass


class _QuickY(_QuickAxis, YAxis):
    pass


class QuickAxes(Axes):
    """Axes with major ticks below and on the left, whose look cannot be changed."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for spine in self.spines.values():
            spine.set_position(("outward", 0))  # as making a tick would

    def _init_axis(self) -> None:
        # This is the hook by which matplotlib's projections choose their kinds of axis.
        self.xaxis, self.yaxis = _QuickX(self, clear=False), _QuickY(self, clear=False)
        for side, spine in self.spines.items():
            spine.register_axis(self.xaxis if side in ("bottom", "top") else self.yaxis)
