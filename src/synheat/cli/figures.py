"""The option ``--figure``. Without it, matplotlib is not loaded."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from synheat.cli import printing

Figure = Annotated[
    Path | None, Option(metavar="FILE", help="Also draw the result, in a new .svg, .pdf or .png file.")
]


def check_figure(path: Path | None) -> None:
    """Refuse a bad name before the work begins."""
    if path is not None:
        from synheat.plotting import files

        files.check_path(path)


def write_figure(result: object, path: Path | None, **options: Any) -> None:
    """Draw the result with the ``options`` of its plot, if a figure was asked for."""
    if path is not None:
        from synheat.plotting import files

        files.write(result, path, **options)
        printing.note(f"Wrote {path}.")
