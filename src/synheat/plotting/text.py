"""Literal text: never parsed as mathematics, with fallback fonts, and measured without a renderer."""

from __future__ import annotations

import unicodedata
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.font_manager import FontProperties, findfont, fontManager
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation, Transform

from synheat.plotting.style import INK, SMALL

_FAMILY = "DejaVu Sans"
LEADING = 1.25
"""The height of a line, in font sizes."""
_ASCENT, _CAPITAL = 0.76, 0.68


@cache
def _face(family: str) -> FT2Font:
    return FT2Font(findfont(FontProperties(family=[family], style="normal", weight="normal")))


@cache
def _families() -> list[str]:
    """The installed upright fonts in order of preference: DejaVu Sans first, matplotlib's Last Resort last."""
    names = {font.name for font in fontManager.ttflist if font.style == "normal" and font.weight in (400, "normal")}
    return sorted(names, key=lambda name: (name != _FAMILY, "Last" in name, "Sans" not in name, name))


@cache
def _glyph(character: str) -> tuple[str, float]:
    """The first font that has a character, and the character's width there, in font sizes."""
    for family in _families():
        face = _face(family)
        if face.scalable and (index := face.get_char_index(ord(character))):
            return family, face.load_glyph(index, LoadFlags.NO_SCALE).horiAdvance / face.units_per_EM
    return _FAMILY, 1.2


@lru_cache(maxsize=256)
def _font(families: tuple[str, ...], size: float, bold: bool) -> FontProperties:
    # Our font is the only one that is bold on every machine.
    weight = "bold" if bold and len(families) == 1 else "normal"
    return FontProperties(family=[*families, "sans-serif"], style="normal", weight=weight, size=size)


def literal(text: str, size: float = SMALL, *, colour: str = INK, bold: bool = False) -> dict[str, Any]:
    """Properties under which ``text`` is never read as mathematics or TeX, and each character has a font."""
    others = {_glyph(character)[0] for character in set(text) - {"\n"}} - {_FAMILY}
    families = (_FAMILY, *sorted(others, key=lambda family: _families().index(family)))
    return {"fontproperties": _font(families, size, bold), "color": colour, "parse_math": False, "usetex": False}


def one_line(text: str) -> str:
    r"""The text without line breaks, or anything else that can be neither drawn nor put in an SVG.

    >>> one_line("a\n b\x00")
    'a b�'
    """
    text = " ".join(text.split())
    if text.isprintable():
        return text
    return "".join("�" if unicodedata.category(one) in ("Cc", "Cs", "Cn") else one for one in text)


@lru_cache(maxsize=4096)
def width(text: str, size: float = SMALL) -> float:
    """The width of a line in points, with a little to spare."""
    return 1.02 * size * sum(_glyph(character)[1] for character in text)


def elided(text: str, room: float, size: float = SMALL) -> str:
    """`one_line`, with its middle left out if it is wider than ``room``: names often differ only at the end.

    >>> elided("Order of adposition and noun", 70)
    'Order of ad…d noun'
    """
    text = one_line(text)
    if width(text, size) <= room:
        return text
    kept = min(len(text), int(room / size / 0.25))
    while True:
        tail = kept * 2 // 5
        short = f"{text[: kept - tail].rstrip()}…{text[len(text) - tail :].lstrip()}"
        excess = width(short, size) - room
        if excess <= 0 or kept <= 1:
            return short
        kept = max(kept - 1 - int(excess / size / 1.2), 1)


def wrapped(text: str, room: float, size: float = SMALL) -> list[str]:
    """The text as lines no wider than ``room``. A word that is wider than that is broken."""
    lines: list[str] = []
    used = 0.0
    for word in one_line(text).split():
        if lines and (used := used + width(f" {word}", size)) <= room:
            lines[-1] += f" {word}"
            continue
        while (used := width(word, size)) > room and len(word) > 1:
            fits = max(sum(edge <= room for edge in accumulate(width(one, size) for one in word[:400])), 1)
            lines.append(word[:fits])
            word = word[fits:]
        lines.append(word)
    return lines


def folded(text: str, room: float, most: int, size: float = SMALL) -> list[str]:
    """The text wrapped to no more than ``most`` lines, the last of which is `elided`.

    >>> folded("Order of adposition and noun phrase", 70, 2)
    ['Order of adposition', 'and noun phrase']
    """
    lines = wrapped(text, room, size) or [""]
    return lines if len(lines) <= most else [*lines[: most - 1], elided(" ".join(lines[most - 1 :]), room, size)]


def shifted(ax: Axes, base: Transform, right: float, up: float) -> Transform:
    """``base``, moved by so many points."""
    return base + ScaledTranslation(right / 72, up / 72, ax.figure.dpi_scale_trans)


class Label(Text):
    """Text that is not measured to be written to an SVG, where the viewer aligns it."""

    def set_clip_path(self, path: Any, transform: Any = None) -> None:
        if self.get_clip_on():  # an Axes would work one out for each label
            super().set_clip_path(path, transform)

    def draw(self, renderer: RendererBase) -> None:
        as_text = self.figure.canvas.get_default_filetype() == "svg" and rcParams["svg.fonttype"] == "none"
        angle, side = self.get_rotation(), self.get_verticalalignment()
        adorned = self.get_bbox_patch() or self.get_path_effects() or self.get_parse_math() or self.get_clip_on()
        if not as_text or adorned or angle not in (0, 90) or not self.get_visible():
            return super().draw(renderer)
        lines, font = self.get_text().split("\n"), self.get_fontproperties()
        size, rest = font.get_size_in_points(), LEADING * (len(lines) - 1)
        # How far the first baseline is above the anchor, in font sizes.
        first = {"top": -_ASCENT, "baseline": rest, "bottom": rest + 1 - _ASCENT}.get(side, (rest - _CAPITAL) / 2)
        x, y = self.get_transform().transform(self.get_unitless_position())
        y = renderer.get_canvas_width_height()[1] - y
        pen = renderer.new_gc()
        pen.set_foreground(self.get_color())
        if (alpha := self.get_alpha()) is not None:
            pen.set_alpha(alpha)
        for k, line in enumerate(lines):
            up = size * (first - LEADING * k)
            renderer.draw_text(pen, *((x - up, y) if angle else (x, y - up)), line, font, angle, mtext=self)
        return pen.restore()


def label(
    x: float, y: float, text: str, size: float = SMALL, *, transform: Transform, colour: str = INK, **more: Any
) -> Label:
    """Literal text that by default starts at ``x`` and is centred on ``y``. ``more`` are properties of a Text."""
    sides = {"horizontalalignment": more.pop("ha", "left"), "verticalalignment": more.pop("va", "center_baseline")}
    spacing: dict[str, Any] = {"linespacing": LEADING} if "\n" in text else {}
    made = Label(x, y, text, rotation_mode="anchor", **literal(text, size, colour=colour) | sides | spacing | more)
    # Each property that Text does not name in its signature is far slower to pass than to set.
    made.set_transform(transform)
    made.set_zorder(more.get("zorder", 5))
    made.set_clip_on(False)
    return made


def write(ax: Axes, x: float, y: float, text: str, size: float = SMALL, **more: Any) -> Text:
    """Put a `label` on the Axes, by default in the data's coordinates."""
    made = label(x, y, text, size, transform=more.pop("transform", ax.transData), **more)
    ax.add_artist(made)
    return made
