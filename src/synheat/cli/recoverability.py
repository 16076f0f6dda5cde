from typing import Annotated

from typer import Option

from synheat.cli import printing
from synheat.cli.options import Input, Seed


def recoverability(
    source: Input,
    predictor: Annotated[
        str, Option(metavar="blend|ridge|tree|kanerva", help="blend joins ridge regression and a decision tree.")
    ] = "blend",
    seed: Seed = 0,
) -> None:
    """Show how well each parameter is predicted from the others.

    Whole families are held out. gain is the share of errors saved over always guessing the commonest state.
    """
    from synheat.api import prediction

    result = prediction.recoverability(source.load(), predictor=predictor, seed=seed)
    printing.result(result)
