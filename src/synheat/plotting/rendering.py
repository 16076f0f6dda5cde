"""A figure as the bytes of a file, the same each time."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from io import BytesIO
from threading import RLock
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

from synheat.errors import OptionError, not_found

_METADATA: dict[str, dict[str, Any]] = {
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None},
    "png": {},
}
FORMATS = tuple(_METADATA)
# matplotlib takes these from its global settings alone. Text stays text, which an editor can search and change.
_SETTINGS: dict[Any, Any] = {
    "svg.hashsalt": "synheat",
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
}
_IN_USE = RLock()
_in_force: list[bool] = []


@contextmanager
def own_settings() -> Iterator[None]:
    """Set aside the user's matplotlib settings for a while, so that a figure is the same everywhere."""
    with _IN_USE, nullcontext() if _in_force else matplotlib.style.context(["default", _SETTINGS]):
        _in_force.append(True)
        try:
            yield
        finally:
            _in_force.pop()


def check_format(format: str) -> None:
    """Refuse a format that `render` does not write."""
    if format not in FORMATS:
        raise OptionError(not_found("figure format", str(format), FORMATS))


def render(figure: Figure, format: str = "svg", *, dpi: float = 300) -> bytes:
    """The figure as ``svg``, ``pdf`` or ``png``. In the first two, ``dpi`` is for the dense layers alone."""
    check_format(format)
    stream = BytesIO()
    with own_settings():
        figure.savefig(stream, format=format, dpi=dpi, metadata=_METADATA[format])
    return stream.getvalue()
