"""``synheat convert``."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from synheat.cli import printing
from synheat.cli.options import Input


def convert(
    source: Input,
    to: Annotated[
        str | None, Option(metavar="csv|nexus|cldf", help="The format. Default: by the ending of --out, else csv.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="PATH", help="A new file, or for CLDF a new folder. Default: standard output.")
    ] = None,
) -> None:
    """Write a table as CSV, NEXUS or CLDF."""
    from synheat.io.writing import write_noted

    printing.note(*write_noted(source.load(), out or sys.stdout, to))
    if out:
        printing.note(f"Wrote {out}.")
