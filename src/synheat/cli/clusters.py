"""``synheat clusters``"""

from typing import Annotated

from typer import Option

from synheat.cli import printing
from synheat.cli.options import Input, Seed


def clusters(
    source: Input,
    min_score: Annotated[float, Option(metavar="S", help="The least mean score that joins two groups.")] = 0.3,
    resamples: Annotated[
        int | None, Option(metavar="N", help="How often to resample families. Default: 50, fewer on large tables.")
    ] = None,
    seed: Seed = 0,
) -> None:
    """Group the parameters that depend on one another, and say how stable each group is."""
    import synheat

    printing.result(synheat.clusters(source.load(), min_score=min_score, resamples=resamples, seed=seed))
