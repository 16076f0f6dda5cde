"""``synheat landscape``"""

from typing import Annotated

from typer import Option

from synheat.cli import printing
from synheat.cli.embed import Dims
from synheat.cli.options import Input, Measure


def landscape(
    source: Input,
    measure: Measure,
    dims: Dims = 2,
    epsilon: Annotated[list[float] | None, Option(metavar="E", help="An epsilon to try. May be repeated.")] = None,
    t: Annotated[list[float] | None, Option("--t", metavar="T", help="A t to try. May be repeated.")] = None,
) -> None:
    """Print the variance and outliers of the new coordinates over a grid of epsilon and t."""
    import synheat

    printing.result(synheat.landscape(source.load(), **vars(measure), dims=dims, epsilons=epsilon, ts=t))
