"""One result's figure as a new file."""

from pathlib import Path
from typing import Any, cast

from matplotlib.figure import Figure

from synheat.errors import OptionError
from synheat.io.safe import new_file, refuse_existing
from synheat.plotting.dispatch import plot
from synheat.plotting.rendering import FORMATS, render


def check_path(path: Path) -> str:
    """The format that a file's name asks for. Refuses any other ending, and a name that is taken."""
    format = path.suffix[1:].lower()
    if format not in FORMATS:
        raise OptionError(f"{path} names no format for a figure. End it in one of .{', .'.join(FORMATS)}.")
    refuse_existing(path)
    return format


def write(result: object, path: Path, **options: Any) -> None:
    """Draw a result with the ``options`` of `plot`, and write it whole or not at all."""
    format = check_path(path)
    content = render(cast(Figure, plot(result, **options).figure), format)
    with new_file(path) as stream:
        stream.buffer.write(content)
