from typing import Annotated

from typer import Option

from synheat.cli import printing
from synheat.cli.options import Input, Seed


def audit(
    source: Input,
    top: Annotated[int, Option(min=1, metavar="N", help="The most cells to list.")] = 50,
    seed: Seed = 0,
) -> None:
    """List the known cells that most deserve a second look.

    probability is that of the coded state, given all other cells. These are cells to check, not errors.
    """
    from synheat.api import imputation

    printing.result(imputation.audit(source.load(), top=top, seed=seed))
