import sys
from typing import Annotated

from typer import Option

from synheat.cli import printing
from synheat.cli.options import Input, Seed
from synheat.errors import OptionError


def coordinates(
    source: Input,
    size: Annotated[
        int | None, Option(metavar="N", help="Keep the best N. Default: enough to make all the others redundant.")
    ] = None,
    min_explained: Annotated[
        float, Option(metavar="F", help="The share of its variance explained that makes a parameter redundant.")
    ] = 0.5,
    curve: Annotated[bool, Option("--curve", help="Print recovery against the number kept.")] = False,
    reduced: Annotated[bool, Option("--reduced", help="Print the table with the coordinates alone.")] = False,
    seed: Seed = 0,
) -> None:
    """Show which parameters are redundant, and which are enough to recover them."""
    if curve and reduced:
        raise OptionError("--curve and --reduced print different tables. Choose one.")
    from synheat.api.prediction import independent_coordinates
    from synheat.io.writing import write_noted

    table = source.load()
    result = independent_coordinates(table, size=size, min_explained=min_explained, seed=seed)
    printing.note(*result.notes)
    if reduced:
        printing.note(*write_noted(result.reduce(table), sys.stdout, "csv"))
    elif curve:
        printing.show(result.curve.columns())
    else:
        printing.show(result.columns(), first=[role == "redundant" for role in result.roles])
