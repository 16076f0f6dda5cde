"""``synheat distances``"""

from typing import Annotated, Literal

from typer import Option

from synheat.cli import printing
from synheat.cli.options import Input, Measure


def distances(
    source: Input,
    measure: Measure,
    to: Annotated[Literal["pairs", "matrix"], Option(help="A row for each pair, or a square table.")] = "pairs",
) -> None:
    """Print the distances between parameters, or between languages."""
    import synheat

    result = synheat.distances(source.load(), **vars(measure))
    printing.note(*result.notes)
    if to == "matrix":
        printing.show({"": result.names, **dict(zip(result.names, result.values, strict=True))})
    else:
        printing.show(result.columns())
