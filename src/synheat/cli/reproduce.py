"""``synheat reproduce``"""

import sys
from typing import Annotated

from typer import Option

from synheat.cli import printing
from synheat.cli.analyze import Format
from synheat.cli.options import Seed

_BRIEF = ("claim", "paper", "measured", "verdict", "as_written_verdict")


def reproduce(
    out: Annotated[str, Option(metavar="DIR", help="The folder for the figures and tables.")] = "synheat-paper",
    json: Annotated[bool, Option("--json", help="Print the scorecard as JSON.")] = False,
    format: Format = "svg",
    seed: Seed = 0,
) -> None:
    """Draw the paper's figures from its data, and print its claims beside our measurements."""
    from synheat.paper import reproduction

    reproduction.destination(out, format)
    found = reproduction.reproduce(seed=seed)
    folder = found.save(out, format=format)
    if json:
        print(found.to_json())
    elif sys.stdout.isatty():
        printing.show({name: column for name, column in found.columns().items() if name in _BRIEF})
        printing.show(found.shuffle_columns())
    else:
        printing.show(found.columns())
    printing.note(*found.notes, f"The figures, Tables 1 and 2, the scorecard and the shuffles are in {folder}.")
